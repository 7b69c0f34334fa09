#!/usr/bin/env bash
# Makes the Debian package, unpacks it, and uses each thing in it. Usage: deb.sh BUILD_FOLDER
. "$(dirname "$0")/common.sh"
build=$1
command -v dpkg-deb >/dev/null || { echo "Skipped: there is no dpkg-deb"; exit 77; }

cpack --config "$build/CPackConfig.cmake" -B "$folder"
dpkg-deb --raw-extract runnel_*.deb root
usr=$folder/root/usr
lib=$(dirname "$(find "$usr" -name librunnel.a)")
runnel=$usr/bin/runnel
version=$(dpkg-deb --field runnel_*.deb Version)
[ "$("$runnel" --version)" = "runnel $version" ]
lacks -rlI -e "$checkout" -e "$build" root

echo "== Dependencies: every linked library's package is named, and this machine satisfies them"
depends=$(dpkg-deb --field runnel_*.deb Depends)
for needed in $(objdump -p "$runnel" "$lib"/*.so | awk '$1 == "NEEDED" { print $2 }' | sort -u); do
    case $needed in librunnel.so.* | libgcc_s.so.*) continue ;; esac # libc6 depends on libgcc
    grep -qwFf <(dpkg-query --search "*/$needed" | cut -d: -f1) <<<"$depends"
done
printf 'Source: user\nBuild-Depends: %s\n\nPackage: user\nArchitecture: any\n' "$depends" >control
dpkg-checkbuilddeps -I control
lacks 'NEEDED.*lib(stdc|vulkan|EGL|GLES|OpenCL|cuda|png|jpeg)' <(objdump -p "$lib/librunnel.so")
grep -q ldconfig root/DEBIAN/postinst

echo "== Libraries: the version, the names and the size"
soname=$(objdump -p "$lib/librunnel.so" | awk '$1 == "SONAME" { print $2 }')
[ "$soname" = "librunnel.so.${version%%.*}" ]
[ "$(readlink "$lib/$soname")" = "librunnel.so.$version" ]
nm --dynamic --defined-only --just-symbols "$lib/librunnel.so" | sort >shared_names
nm --extern-only --defined-only --just-symbols "$lib/librunnel.a" | sort >static_names
grep -qx rn_device_open shared_names
lacks -v '^rn_' shared_names
diff shared_names static_names
stat -L --format '%s %n' "$lib"/librunnel{.so,.a,-icd.so,-glslang.so} "$runnel"
[ "$(cat "$lib"/librunnel{.so,-icd.so} | wc -c)" -lt 5000000 ]
[ "$(wc -c <"$lib/librunnel.a")" -lt 5000000 ]

echo "== Documents"
cmp "$checkout/LICENSE" "$usr/share/doc/runnel/LICENSE"
cmp "$checkout/CHANGELOG.md" "$usr/share/doc/runnel/CHANGELOG.md"
LC_ALL=C MANWIDTH=400 man -M "$usr/share/man" runnel >manual
for option in $("$runnel" --help | grep -oE -- '--[a-z][a-z0-9-]*' | sort -u); do
    grep -qF -- "$option" manual || { echo "The man page lacks $option"; exit 1; }
done
LC_ALL=C MANWIDTH=80 man -M "$usr/share/man" runnel >narrow 2>&1
lacks '\\\||TABLEBAR|troff:' narrow

echo "== find_package(), through a link as from Debian's /lib to /usr/lib"
ln -s usr/lib root/lib
documented "installing.md/with-cmake" | make_project
cmake -S user -B user/build -G Ninja -DCMAKE_PREFIX_PATH="$folder/root"
cmake --build user/build
for app in app app_static; do
    brightens env RUNNEL_CC=/nonexistent "user/build/$app" cpu
done
lacks librunnel <(objdump -p user/build/app_static)
brightens user/build/app vulkan
brightens env RUNNEL_CACHE_MIB=0 user/build/app_static vulkan

echo "== pkg-config, from C and from C++"
export PKG_CONFIG_PATH=$lib/pkgconfig
[ "$(pkg-config --modversion runnel)" = "$version" ]
"$runnel" compile user/brighten.cl -o brighten.c
cc -c brighten.c $(pkg-config --cflags runnel)
c++ -xc++ user/main.c -xnone brighten.o -I. -o shared $(pkg-config --cflags --libs runnel) -Wl,-rpath,"$lib"
cc user/main.c brighten.o -I. -o static $(pkg-config --static --cflags --libs runnel |
    sed 's/-lrunnel/-l:librunnel.a/')
brightens ./shared cpu
brightens ./static cpu
refuses 1 "librunnel-glslang.so, is missing" ./static vulkan
mkdir bin
cp static "$lib/librunnel-glslang.so" bin
brightens env PATH="$folder/bin:$PATH" RUNNEL_CACHE_MIB=0 static vulkan

echo "== Code for another architecture gives way to the source"
tr -d ' \n' < <(sed -n '/rn_code\[\] = {/,/}/p' brighten.c) |
    sed -E 's/(127,69,76,70,([0-9]+,){14})[0-9]+/\12/g; s/.*=/static const unsigned char rn_code[]=/' >code
sed -i -e '/rn_code\[\] = {/r code' -e '/rn_code\[\] = {/,/}/d' brighten.c # now for SPARC
cc user/main.c brighten.c -I. -o foreign $(pkg-config --cflags --libs runnel) -Wl,-rpath,"$lib"
refuses 1 "C compiler" env RUNNEL_CC=/nonexistent ./foreign cpu
brightens ./foreign cpu

echo "== The OpenCL driver"
vendors=root/etc/OpenCL/vendors
grep -qx "/${vendors#root/}/runnel.icd" root/DEBIAN/conffiles
[ "$folder/root$(cat $vendors/runnel.icd)" = "$lib/librunnel-icd.so" ]
cmake --install "$build" --prefix "my prefix" >/dev/null
OCL_ICD_VENDORS="$folder/my prefix/etc/OpenCL/vendors" clinfo --list | grep 'Platform #0: Runnel'

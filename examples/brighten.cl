// runnel run examples/brighten.cl brighten image=photo.png amount=40 --out result=bright.png
kernel void brighten(uchar image<>, uchar amount, out uchar result<>) {
    result = add_sat(image, amount);
}

/* Never runs: its parameter tells the host the type of an input's values. */
kernel void rn_probe(global rn_in_value *rn_value) {
}

/* The size of a transport block. */
#pragma once

/* In bytes, on one layer, by TS 36.213, 7.1.7.2.1. `index` is I_TBS. */
int ho_lte_block_bytes(int index, int resource_blocks);

/* In bits, by TS 38.214, 5.1.3.2. `elements` counts the data resource elements of all blocks and
 * layers. */
int ho_nr_block_bits(int elements, int bits_per_symbol, double code_rate);

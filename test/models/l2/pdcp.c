/* PDCP against TS 38.323, 5.1 to 5.4. */
#include "test/models/l2/bench.h"

TEST(in_am_a_gap_holds_later_packets_for_ever)
{
    struct bench *b = new_bench(true);
    struct ho_pdu late = lose_second_of_three(b);

    run_until(b, 10000);
    ck_assert_str_eq(b->log, "0 ");
    arrive(late);
    arrive(late);
    ck_assert_str_eq(b->log, "0 1 2 ");
}

TEST(in_um_it_holds_them_until_t_reordering_and_the_latecomer_is_dropped)
{
    struct bench *b = new_bench(false);

    b->bearer.rlc_config[HO_DOWNLINK].reassembly = ho_ms(100);

    struct ho_pdu late = lose_second_of_three(b);

    run_until(b, 39.9);
    ck_assert_str_eq(b->log, "0 ");
    run_until(b, 40);
    arrive(late);
    ck_assert_str_eq(b->log, "0 1:radio 2 ");
}

/* 5.2.2.1: it stops once the gap is filled, so the next gap has its own 40 ms. */
TEST(each_gap_starts_t_reordering_afresh)
{
    struct bench *b = new_bench(false);

    b->bearer.rlc_config[HO_DOWNLINK].reassembly = ho_ms(100);
    arrive(lose_second_of_three(b));
    run_until(b, 20);
    lose_second_of_three(b);
    run_until(b, 59.9);
    ck_assert_str_eq(b->log, "0 1 2 3 ");
    run_until(b, 60);
    ck_assert_str_eq(b->log, "0 1 2 3 4:radio 5 ");
}

TEST_EACH(copies_over_two_paths_are_delivered_once, 2)
{
    struct bench *b = new_bench(_i);
    struct ho_rlc *source = b->rlc;

    establish(b, 1, false);
    submit(b, 3, PACKET_BYTES);
    carry(source, SDU_BYTES);
    ck_assert_int_eq(carry(b->rlc, AMPLE), 3 * SDU_BYTES);
    ck_assert_int_eq(carry(source, AMPLE), 2 * SDU_BYTES);
    ck_assert_str_eq(b->log, "0 1 2 ");
}

TEST_EACH(discard_spares_a_packet_that_rlc_has_begun, 2)
{
    struct bench *b = new_bench(_i);

    b->bearer.rlc_config[HO_DOWNLINK].discard = ho_ms(20);
    submit(b, 2, PACKET_BYTES);
    carry(b->rlc, 30);
    run_until(b, 1);
    submit(b, 1, PACKET_BYTES);
    run_until(b, 20);
    ck_assert_int_eq(carry(b->rlc, AMPLE), 2 * SDU_BYTES - 30);
    ck_assert_str_eq(b->log, "1:discard 0 2 ");
}

TEST_EACH(am_forwards_all_that_is_unacknowledged_and_a_status_report_spares_what_arrived, 2)
{
    struct bench *b = new_bench(true);

    lose_second_of_three(b);
    ho_pdcp_remove_path(b->pdcp, b->rlc, HO_KEEP_UNACKNOWLEDGED, "handover");
    ck_assert_int_eq(ho_pdcp_outstanding(b->pdcp), 3);
    ck_assert_int_eq(establish(b, 1, _i), _i ? 1 : 3);
    ck_assert_int_eq(carry(b->rlc, AMPLE), (_i ? 1 : 3) * SDU_BYTES);
    ck_assert_str_eq(b->log, "0 1 2 ");
}

TEST(um_loses_what_was_in_flight_and_delivers_what_it_had_stored)
{
    struct bench *b = new_bench(false);

    lose_second_of_three(b);
    submit(b, 1, PACKET_BYTES);
    ho_pdcp_remove_path(b->pdcp, b->rlc, HO_KEEP_UNACKNOWLEDGED, "handover");
    ck_assert_str_eq(b->log, "0 1:handover 2 ");
    ck_assert_int_eq(establish(b, 1, false), 1);
    carry(b->rlc, AMPLE);
    ck_assert_str_eq(b->log, "0 1:handover 2 3 ");
}

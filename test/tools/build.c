/* The shape of the tree and of what it builds. */
#include "test/harness.h"

#define LIBRARY "\"$(dirname \"$(command -v hosim)\")/libhosim.a\""

/* A folder, and those that it may not include. */
static const char *const layers[][2] = {
    { "core", "models|policies|traces|tools|test" },
    { "models", "policies|traces|tools|test" },
    { "policies", "traces|tools|test" },
    { "traces", "policies|tools|test" },
};

TEST_EACH(includes_point_one_way, HO_COUNT(layers))
{
    struct outcome found =
        shell("grep -rE '#include \"(\\.\\.|%s)/' \"$SOURCE/%s\"", layers[_i][1], layers[_i][0]);

    ck_assert_msg(found.status == 1, "%s%s", found.out, found.err);
}

/* Of the world a policy may include only its host; `lua` needs the script's own objects too.
 * The truth is for bounds, teachers and scores. */
TEST(policies_see_only_what_a_network_could)
{
    ck_assert_str_eq(shell("cd \"$SOURCE\" && grep -rE '#include \"models/|->world' policies |"
                           " grep -vE 'models/(rrc/policy|truth)[.]h|^policies/external/lua.c'")
                         .out,
                     "");
    ck_assert_str_eq(
        shell("cd \"$SOURCE\" && grep -rl models/policy/truth.h policies | sort").out,
        "policies/papers/blind/gap_oracle.c\npolicies/layers/score.c\npolicies/learn/teacher.c\n"
        "policies/rate/optimum.h\npolicies/price/regret.c\n");
}

/* So that any two headers can be included together. */
TEST(no_two_headers_define_one_struct)
{
    ck_assert_str_eq(shell("cd \"$SOURCE\" && grep -rhoE --include='*.h' 'struct ho_\\w+ [{]' core "
                           "models policies traces | sort | uniq -d")
                         .out,
                     "");
}

TEST(the_library_never_prints_or_exits)
{
    ck_assert_int_eq(shell("nm -u " LIBRARY " >calls && grep -w calloc calls").status, 0);
    ck_assert_str_eq(shell("grep -E ' (_?exit|(__)?v?printf(_chk)?|puts|putchar|perror|stdout|"
                           "stderr)$' calls")
                         .out,
                     "");
}

/* The sanitizers add variables of their own, as gcov does, and Clang for `omp critical`. */
#ifndef __SANITIZE_ADDRESS__
TEST(the_library_has_no_mutable_globals)
{
    ck_assert_int_eq(shell("objdump -t " LIBRARY " >symbols").status, 0);
    ck_assert_str_eq(shell("grep -E ' O (\\.t?data|\\.t?bss|\\*COM)' symbols | grep -vF -e "
                           ".data.rel.ro -e .gomp_critical -e __gcov")
                         .out,
                     "");
}
#endif

TEST(make_names_a_missing_package_and_installs_nothing)
{
    write_file("apt-get", "#!/bin/sh\ntouch \"$0.called\"\n");

    struct outcome made = shell("chmod +x apt-get; cp apt-get sudo; cp -r \"$SOURCE/tools\" .; "
                                "for part in Makefile core models policies traces test doc; do "
                                "ln -s \"$SOURCE/$part\" .; done; "
                                "echo 'build libabsent-dev <absent.h>' >>tools/packages.txt; "
                                "echo 'build libold-dev sqlite3>=99' >>tools/packages.txt; "
                                "PATH=\"$PWD:$PATH\" env -u MAKEFLAGS -u MAKELEVEL make BUILD=b");

    ck_assert_int_ne(made.status, 0);
    assert_contains(made.err,
                    "Missing Debian packages: libabsent-dev libold-dev (for sqlite3>=99)\n");
    ck_assert_str_eq(shell("find . -name '*.called' -o -name '*.o'").out, "");
}

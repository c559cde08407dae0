/* The shape of the tree and of what it builds. */
#include "test/harness.h"

#include <stdlib.h>

#define LIBRARY "\"$(dirname \"$(command -v hosim)\")/libhosim.a\""

/* The folders, lowest first. Each may use only those before it. */
#define RANKS                                                                                      \
    "core/base core/event core/module core/lua core/numeric "                                      \
    "models/config models/geometry models/input models/distribution models/channel models/phy "    \
    "models/l2 "                                                                                   \
    "models/traffic models/policy models/rrc models/network models/run "                           \
    "policies/ml policies/prediction policies/classic policies/rate policies/son policies/papers " \
    "policies/external "                                                                           \
    "traces/store traces/query traces/study traces/report tools"

/* Of the file `uses`, with a user and what it uses on each line, the lines that go against the
 * ranks; and any cycle among folders, at whatever depth. */
static const char *faults_of_uses(void)
{
    write_file("ranks.awk",
               "function rank(path, i) {\n"
               "  for (i = 1; i <= count; i++) if (index(path, ranks[i] \"/\") == 1) return i\n"
               "  print \"no rank: \" path\n"
               "}\n"
               "BEGIN { count = split(\"" RANKS "\", ranks) }\n"
               "rank($1) < rank($2) || ($1 ~ /^traces/ && $2 ~ /^policies/)\n");
    ck_assert_int_gt(strtol(shell("wc -l <uses").out, NULL, 10), 500);
    return shell("awk -f ranks.awk uses; sed -E 's,/[^/ ]*( |$), ,g' uses | sort -u | tsort 2>&1 "
                 ">order")
        .out;
}

TEST(includes_follow_the_ranks_and_make_no_cycle)
{
    shell("(cd \"$SOURCE\" && grep -r '^#include \"' core models policies traces) |"
          " sed 's/:#include \"/ /; s/\".*//' >uses");
    ck_assert_str_eq(faults_of_uses(), "");
}

TEST(links_follow_the_ranks_and_make_no_cycle)
{
    shell("(cd \"$(dirname \"$(command -v hosim)\")/obj\" && (cd \"$SOURCE\" && find core models "
          "policies traces"
          " -name '*.c') | sed 's/c$/o/' | xargs nm -Ag) | sed 's/:/ /' >symbols;"
          "awk 'NR == FNR { if ($2 != \"U\") home[$NF] = $1; next }"
          " $2 == \"U\" && $NF in home { print $1, home[$NF] }' symbols symbols >uses");
    ck_assert_str_eq(faults_of_uses(), "");
}

/* `lua` needs the script's own objects too. The truth is for bounds, teachers and scores. */
TEST(policies_see_only_what_a_network_could)
{
    ck_assert_str_eq(
        shell("cd \"$SOURCE\" && grep -rE '#include \"models/|->scenario' policies |"
              " grep -vE 'models/(policy/|input/|\\w+/topics[.]h)|^policies/external/lua.c'")
            .out,
        "");
    ck_assert_str_eq(shell("cd \"$SOURCE\" && grep -rl models/policy/truth.h policies | sort").out,
                     "policies/papers/blind/gap_oracle.c\n"
                     "policies/papers/blind/score.c\n"
                     "policies/papers/dense/teacher.c\n"
                     "policies/rate/link_outlook.h\n"
                     "policies/rate/optimum.h\n"
                     "policies/rate/regret.c\n");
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

/* A text file of words, read a line at a time. */
#pragma once

#include "core/module/sim.h"

struct ho_lines {
    struct ho_sim *sim;
    const char *path, *separators;
    char *file, *next;
    int line;
    HO_LIST(char *) words;
};

/* `format` is its name, as for ho_text_expect. */
struct ho_lines ho_lines_open(struct ho_sim *sim, const char *path, const char *format,
                              const char *separators);

/* Moves to the next line that has a word. After the last it frees the file's text. */
bool ho_lines_next(struct ho_lines *lines);

/* Words count from 0, and past the last they are "". They are compared in any letter case. */
const char *ho_lines_word(const struct ho_lines *lines, int word);
bool ho_lines_is(const struct ho_lines *lines, int word, const char *text);
double ho_lines_number(const struct ho_lines *lines, int word, const char *name, double min,
                       double max);

/* Stops the run with "path:line: message". */
#define HO_LINES_REFUSE(lines, format, ...)                                                      \
    ho_raise(&(lines)->sim->scope, HO_BAD_INPUT, "%s:%d: " format, (lines)->path, (lines)->line, \
             __VA_ARGS__)

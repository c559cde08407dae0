#include "models/input/lines.h"

#include "models/input/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_BYTES = 1 << 30 };

struct ho_lines ho_lines_open(struct ho_sim *sim, const char *path, const char *format,
                              const char *separators)
{
    char *file = ho_text_read(&sim->scope, path, format, MAX_BYTES);

    return (struct ho_lines){
        .sim = sim, .path = path, .separators = separators, .file = file, .next = file
    };
}

bool ho_lines_next(struct ho_lines *lines)
{
    for (lines->words.count = 0; !lines->words.count && *lines->next; lines->line++) {
        char *text = lines->next, *end = text + strcspn(text, "\r\n"), *rest = NULL;

        lines->next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        for (char *word = NULL; (word = strtok_r(text, lines->separators, &rest)); text = NULL)
            HO_PUSH(&lines->sim->scope, lines->words, word);
    }
    if (!lines->words.count) {
        ho_free(&lines->sim->scope, lines->file);
        lines->file = NULL;
        lines->next = "";
    }
    return lines->words.count;
}

const char *ho_lines_word(const struct ho_lines *lines, int word)
{
    return word < lines->words.count ? lines->words.at[word] : "";
}

bool ho_lines_is(const struct ho_lines *lines, int word, const char *text)
{
    return !strcasecmp(ho_lines_word(lines, word), text);
}

double ho_lines_number(const struct ho_lines *lines, int word, const char *name, double min,
                       double max)
{
    const char *text = ho_lines_word(lines, word);
    char *end = NULL;
    double number = strtod(text, &end);

    if (end == text || *end || !(number >= min && number <= max))
        HO_LINES_REFUSE(lines, "%s must be a number from %.10g to %.10g, not \"%.60s\"", name, min,
                        max, text);
    return number;
}

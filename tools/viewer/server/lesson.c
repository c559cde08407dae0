#include "tools/viewer/server/lesson.h"

#include "core/base/file.h"
#include "traces/report/figures.h"

#include <string.h>
#include <unistd.h>

enum { TEXT_LIMIT_BYTES = 1 << 20, MOST_ROWS = 100 };

const char *lesson_text(struct ho_scope *scope, const char *script_path)
{
    const char *dot = strrchr(script_path, '.');
    const char *path =
        dot ? ho_format(scope, "%.*s.md", (int)(dot - script_path), script_path) : "";
    const char *text = access(path, F_OK) ? "" : ho_file_read(scope, path, TEXT_LIMIT_BYTES, NULL);

    return strstr(text, "\n## Question") ? text : NULL;
}

json_t *lesson_readings(const struct ho_trace_reading *reading, const char *text)
{
    const char *command = strstr(text, "\n$ hosim query ");
    const char *quote = command ? strpbrk(command, "'\"") : NULL;
    const char *end = quote ? strchr(quote + 1, *quote) : NULL;

    if (!end)
        return NULL;
    while (strchr("; ", end[-1]))
        end--;

    /* As a subquery, it can only read. */
    const char *sql = ho_format(reading->scope, "SELECT * FROM (%.*s\n) LIMIT %d",
                                (int)(end - quote - 1), quote + 1, MOST_ROWS);
    sqlite3_stmt *query = ho_read_next(reading, "the query in the lesson's .md file", &sql);
    json_t *rows = json_array();

    while (ho_read_row(reading, query)) {
        json_t *row = json_object();

        json_array_append_new(rows, row);
        for (int i = 0; i < sqlite3_column_count(query); i++) {
            struct ho_value value = ho_read_value(reading, query, i);

            json_object_set_new(row, sqlite3_column_name(query, i),
                                value.text ? ho_json_text(value.text)
                                           : ho_json_number(value.number));
        }
    }
    return rows;
}

#include "tools/viewer/server/server.h"

#include "core/base/wall.h"
#include "tools/viewer/server/player.h"

#include <errno.h>
#include <event2/bufferevent.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_CONNECTIONS = 32,
    MOST_WAITERS = 16,
    HEADERS_LIMIT_BYTES = 16 << 10, /* with room for the cookies of other programs on localhost */
    BODY_LIMIT_BYTES = 4 << 10,
    IDLE_LIMIT_S = 10,
    WAIT_LIMIT_S = 5,
    FRAME_MS = 40,
    HTTP_FORBIDDEN = 403,
};

struct server {
    struct player player;
    struct evhttp *http;
    struct evconnlistener *listener;
    struct event *ticker;
    const char *page;
    int port, first_descriptor;
    int waiter_count;
    struct waiter {
        struct evhttp_request *request;
        int64_t seen;
        double since_s;
    } waiters[MOST_WAITERS]; /* oldest first */
};

static void answer(struct evhttp_request *request, int code, const char *type)
{
    static const char *const fixed[][2] = {
        { "Cache-Control", "no-store" },
        { "X-Content-Type-Options", "nosniff" },
        { "Cross-Origin-Resource-Policy", "same-origin" },
        { "Content-Security-Policy", "frame-ancestors 'none'" }, /* the page has the rest */
    };
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);

    for (int i = 0; i < HO_COUNT(fixed); i++)
        evhttp_add_header(headers, fixed[i][0], fixed[i][1]);
    evhttp_add_header(headers, "Content-Type", type);
    evhttp_send_reply(request, code, NULL, NULL);
}

static void refuse(struct evhttp_request *request, int code, const char *why)
{
    evbuffer_add_printf(evhttp_request_get_output_buffer(request), "%s\n", why);
    answer(request, code, "text/plain");
}

static void release_oldest(struct server *server)
{
    struct waiter waiter = *server->waiters;

    memmove(server->waiters, server->waiters + 1, --server->waiter_count * sizeof waiter);
    server->player.watched = server->waiter_count > 0;
    player_describe(&server->player, waiter.seen, evhttp_request_get_output_buffer(waiter.request));
    answer(waiter.request, HTTP_OK, "application/json");
}

static void release_all(void *context)
{
    struct server *server = context;

    while (server->waiter_count)
        release_oldest(server);
}

static void get_state(struct server *server, struct evhttp_request *request, const char *query)
{
    const char *prefix = "seen=";
    int64_t seen = query && !strncmp(query, prefix, strlen(prefix))
                       ? strtoll(query + strlen(prefix), NULL, 10)
                       : 0;

    if (seen != server->player.version) {
        player_describe(&server->player, seen < server->player.version ? seen : 0,
                        evhttp_request_get_output_buffer(request));
        answer(request, HTTP_OK, "application/json");
    } else if (server->waiter_count == MOST_WAITERS)
        refuse(request, HTTP_SERVUNAVAIL, "too many pages are open");
    else {
        server->waiters[server->waiter_count++] =
            (struct waiter){ request, seen, ho_wall_seconds() };
        server->player.watched = true;
    }
}

static void post_control(struct server *server, struct evhttp_request *request)
{
    struct evbuffer *body = evhttp_request_get_input_buffer(request);
    json_t *order = json_loadb((char *)evbuffer_pullup(body, -1), evbuffer_get_length(body),
                               JSON_DECODE_INT_AS_REAL, NULL);
    const char *refusal = player_control(&server->player, order);

    json_decref(order);
    if (refusal) {
        refuse(request, HTTP_BADREQUEST, refusal);
        return;
    }
    evbuffer_add_printf(evhttp_request_get_output_buffer(request), "%lld",
                        (long long)server->player.version);
    answer(request, HTTP_OK, "application/json");
}

static bool names_us(const struct server *server, const char *text, const char *scheme)
{
    static const char *const hosts[] = { "127.0.0.1", "localhost" };
    struct ho_phrase own;

    for (int i = 0; text && i < HO_COUNT(hosts); i++) {
        snprintf(own.text, sizeof own.text, server->port == 80 ? "%s%s" : "%s%s:%d", scheme,
                 hosts[i], server->port);
        if (!strcmp(text, own.text))
            return true;
    }
    return false;
}

/* Host stops a foreign name that has been pointed at loopback, and Origin a foreign page. A browser
 * sends no Origin with a plain GET, but then lets no foreign page read the answer. */
static bool is_own_page(const struct server *server, struct evhttp_request *request, bool post)
{
    struct evkeyvalq *headers = evhttp_request_get_input_headers(request);
    const char *origin = evhttp_find_header(headers, "Origin");

    return names_us(server, evhttp_find_header(headers, "Host"), "") &&
           (names_us(server, origin, "http://") || (!origin && !post));
}

static void route(struct evhttp_request *request, void *context)
{
    struct server *server = context;
    const struct evhttp_uri *uri = evhttp_request_get_evhttp_uri(request);
    const char *path = evhttp_uri_get_path(uri) ? evhttp_uri_get_path(uri) : "";
    bool post = evhttp_request_get_command(request) == EVHTTP_REQ_POST;

    if (!is_own_page(server, request, post))
        refuse(request, HTTP_FORBIDDEN, "hosim answers only its own page");
    else if (post && !strcmp(path, "/control"))
        post_control(server, request);
    else if (!post && !strcmp(path, "/state"))
        get_state(server, request, evhttp_uri_get_query(uri));
    else if (!post && !strcmp(path, "/")) {
        evbuffer_add_reference(evhttp_request_get_output_buffer(request), server->page,
                               strlen(server->page), NULL, NULL);
        answer(request, HTTP_OK, "text/html; charset=utf-8");
    } else
        refuse(request, HTTP_NOTFOUND, "there is only the page, at /");
}

static int lowest_free_descriptor(const struct server *server)
{
    int probe = dup(evconnlistener_get_fd(server->listener));

    if (probe >= 0)
        close(probe);
    return probe < 0 ? INT_MAX : probe;
}

/* libevent neither counts connections nor tells when one that sent nothing has gone, but each holds
 * a descriptor. Those over the limit wait in the kernel's backlog. */
static void limit_connections(struct server *server)
{
    if (lowest_free_descriptor(server) - server->first_descriptor < MOST_CONNECTIONS)
        evconnlistener_enable(server->listener);
    else
        evconnlistener_disable(server->listener);
}

static struct bufferevent *welcome(struct event_base *base, void *server)
{
    struct bufferevent *connection = bufferevent_socket_new(base, -1, 0);

    /* libevent goes on reading while an answer is stalled. */
    bufferevent_setwatermark(connection, EV_READ, 0, 2 * (HEADERS_LIMIT_BYTES + BODY_LIMIT_BYTES));
    limit_connections(server);
    return connection;
}

static void tick(int descriptor, short what, void *context)
{
    struct server *server = context;

    if (*server->player.options->stop) {
        event_base_loopbreak(server->player.base);
        return;
    }
    player_tick(&server->player);
    if (!server->listener)
        return;
    limit_connections(server);
    while (server->waiter_count && ho_wall_seconds() - server->waiters->since_s > WAIT_LIMIT_S)
        release_oldest(server);
}

static bool listen_on(struct server *server, int port, struct ho_error *error)
{
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_port = htons(port),
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    socklen_t size = sizeof address;

    server->listener = evconnlistener_new_bind(server->player.base, NULL, NULL,
                                               LEV_OPT_CLOSE_ON_FREE | LEV_OPT_REUSEABLE, -1,
                                               (void *)&address, (int)size);
    if (!server->listener) {
        error->status = HO_BAD_INPUT;
        snprintf(error->message, sizeof error->message, "cannot listen on port %d: %s", port,
                 strerror(errno));
        return false;
    }

    int socket = evconnlistener_get_fd(server->listener);

    /* Or the end of each answer would wait 40 ms for an acknowledgement. */
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
    getsockname(socket, (void *)&address, &size);
    server->port = ntohs(address.sin_port);
    server->first_descriptor = lowest_free_descriptor(server);
    evhttp_set_allowed_methods(server->http, EVHTTP_REQ_GET | EVHTTP_REQ_POST);
    evhttp_set_max_headers_size(server->http, HEADERS_LIMIT_BYTES);
    evhttp_set_max_body_size(server->http, BODY_LIMIT_BYTES);
    evhttp_set_timeout(server->http, IDLE_LIMIT_S);
    evhttp_set_bevcb(server->http, welcome, server);
    evhttp_set_gencb(server->http, route, server);
    evhttp_bind_listener(server->http, server->listener);
    return true;
}

struct server *server_open(const struct ho_run_options *options, const char *page, int port,
                           struct ho_error *error)
{
    struct server *server = calloc(1, sizeof *server);
    struct event_base *base = server ? event_base_new() : NULL;

    if (!base) {
        *error = (struct ho_error){ HO_FAILED, .message = "cannot start an event loop" };
        free(server);
        return NULL;
    }
    server->player = (struct player){
        .base = base, .options = options, .changed = release_all, .context = server
    };
    server->page = page;
    server->http = evhttp_new(base);
    server->ticker = event_new(base, -1, EV_PERSIST, tick, server);
    if (!server->http || !server->ticker ||
        event_add(server->ticker, &(struct timeval){ .tv_usec = FRAME_MS * 1000 }))
        *error = (struct ho_error){ HO_FAILED, .message = "out of memory" };
    else if (player_open(&server->player, error) && listen_on(server, port, error))
        return server;
    server_close(server);
    return NULL;
}

int server_port(const struct server *server)
{
    return server->port;
}

void server_run(struct server *server)
{
    event_base_dispatch(server->player.base);
}

void server_close(struct server *server)
{
    release_all(server);
    player_close(&server->player);
    if (server->http)
        evhttp_free(server->http);
    if (server->ticker)
        event_free(server->ticker);
    event_base_free(server->player.base);
    free(server);
}

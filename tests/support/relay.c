#include "support/relay.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

typedef struct {
    Relay *relay;
    struct sockaddr_un server;
    int fd;
} End;

static struct sockaddr_un
address_of(const char *path)
{
    struct sockaddr_un address = { AF_UNIX };

    g_strlcpy(address.sun_path, path, sizeof(address.sun_path));
    return address;
}

/* Returns whether the text was there. */
static gboolean
rewrite(const Relay *relay, char *data, gssize length)
{
    char *found = relay->replace ? memmem(data, length, relay->replace, strlen(relay->replace)) : NULL;

    for (gsize i = 0; found && relay->replace[i]; i++)
        found[i] = i < strlen(relay->replacement) ? relay->replacement[i] : '-';
    return found != NULL;
}

static void
pass_on(Relay *relay, struct pollfd *ends)
{
    char data[4096];
    gboolean rewritten = FALSE;

    while (poll(ends, 2, -1) > 0) {
        const int from = !ends[0].revents;
        gssize length = read(ends[from].fd, data, sizeof(data));
        const char *mark = from && length > 0 && g_atomic_int_get(&relay->cuts)
                               ? memmem(data, length, relay->cut_at, strlen(relay->cut_at))
                               : NULL;

        if (!from && length > 0 && memmem(data, length, "schemaudit", strlen("schemaudit")) &&
            memmem(data, length, "_name", strlen("_name")))
            g_atomic_int_set(&relay->saw_name, TRUE);
        if (from && length > 0 && !rewritten)
            rewritten = rewrite(relay, data, length);
        if (mark)
            g_atomic_int_add(&relay->cuts, -1);
        if (length <= 0 || send(ends[!from].fd, data, mark ? mark - data : length, MSG_NOSIGNAL) < 0 || mark)
            return;
    }
}

static gpointer
serve(gpointer data)
{
    g_autofree End *client = data;
    Relay *relay = client->relay;
    struct pollfd ends[] = { { client->fd, POLLIN }, { socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), POLLIN } };

    while (g_atomic_int_get(&relay->is_silent))
        g_usleep(10000);
    if (connect(ends[1].fd, (struct sockaddr *)&client->server, sizeof(client->server)) == 0)
        pass_on(relay, ends);
    close(ends[0].fd);
    close(ends[1].fd);
    return NULL;
}

static gpointer
listen_for_ever(gpointer data)
{
    const End *listener = data;
    Relay *relay = listener->relay;

    for (End client = *listener; (client.fd = accept4(listener->fd, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        g_atomic_int_inc(&relay->connections);
        g_thread_unref(g_thread_new("relay", serve, g_memdup2(&client, sizeof(client))));
    }
    return NULL;
}

Relay *
relay_to(const Db *db)
{
    End *listener = sa_arena_make(test_arena(), End, 1);
    const char *folder = ok("mktemp -d $SCRATCH/relay.XXX"), *own = text("%s/.s.PGSQL.5432", folder);
    const struct sockaddr_un address = address_of(own);

    *listener = (End){ sa_arena_make(test_arena(), Relay, 1),
                       address_of(db->engine == PG ? text("%s/.s.PGSQL.5432", g_getenv("POSTGRES_SOCKET_DIR"))
                                                   : g_getenv("MYSQL_SOCKET")),
                       socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0) };
    listener->relay->url =
        text("%.*s%s", (int)(strchr(db->url, '=') + 1 - db->url), db->url, db->engine == PG ? folder : own);
    assert_int_equal(bind(listener->fd, (const struct sockaddr *)&address, sizeof(address)), 0);
    assert_int_equal(listen(listener->fd, 64), 0);
    g_thread_unref(g_thread_new("listener", listen_for_ever, listener));
    return listener->relay;
}

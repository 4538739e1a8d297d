#include "archive/signature.h"

#include "base/file.h"

#include <unistd.h>

gboolean
sa_signature_ready(const char *key, GError **error)
{
    g_autofree char *program = g_find_program_in_path("minisign");

    if (!program)
        return sa_fail(error, "signatures need the minisign program, which is not installed");
    return access(key, R_OK) == 0 || sa_fail_errno(error, "read", key);
}

/* No shell reads the arguments, and with no input, a key that wants a password fails at once. */
static gboolean
run_minisign(const char *const *arguments, GError **error)
{
    g_autofree char *complaint = NULL;
    int status = 0;

    if (!g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                      NULL, &complaint, &status, error))
        return FALSE;
    return status == 0 || sa_fail(error, "minisign: %s", g_strdelimit(g_strstrip(complaint), "\n", ' '));
}

gboolean
sa_signature_make(const char *secret_key, const char *path, const char *comment, GError **error)
{
    if (!sa_signature_ready(secret_key, error))
        return FALSE;
    if (run_minisign((const char *const[]){ "minisign", "-S", "-s", secret_key, "-m", path, "-t", comment, NULL },
                     error))
        return TRUE;
    g_prefix_error(error, "cannot sign with %s, which must be a key with no password (minisign -G -W): ", secret_key);
    return FALSE;
}

gboolean
sa_signature_check(const char *public_key, const char *path, GError **error)
{
    return run_minisign((const char *const[]){ "minisign", "-V", "-p", public_key, "-m", path, NULL }, error);
}

#include "cli/cli.h"

#include "archive/signature.h"

static void
replay_run(SaVerification *verification, const char *folder, gpointer data)
{
    SaSources *sources = data;

    sa_progress_set(sources->progress, verification, "replaying %s", folder);
    sa_replay(verification, sources, folder);
    sa_progress_end(sources->progress, verification);
}

SaExit
sa_command_verify(SaCli *cli)
{
    g_autofree char *public_key = NULL;
    gboolean replay = FALSE;
    const GOptionEntry options[] = {
        SA_OPTION("replay", 0, NONE, &replay, "Also judge the archived catalogs and inputs again", NULL),
        SA_OPTION("public-key", 0, FILENAME, &public_key, "Demand a signature by this minisign key on every run",
                  "FILE"),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;
    GString *out = cli->out.text;

    if (!sa_cli_parse(cli, options, 1, 1))
        return SA_EXIT_USAGE;
    if (!g_file_test(cli->arguments[0], G_FILE_TEST_IS_DIR))
        return sa_cli_complain(SA_EXIT_USAGE, "%s is not a folder", cli->arguments[0]);
    if (public_key && !sa_signature_ready(public_key, &error))
        return sa_cli_complain(SA_EXIT_USAGE, "%s", error->message);
    SaVerification *verification = sa_verification_new(cli->arena, public_key);
    if (replay) {
        verification->replay = replay_run;
        verification->replay_data = &cli->sources;
    }
    sa_verify(verification, cli->arguments[0]);
    SA_EACH(const char, text, verification->damage)
        sa_append_line(out, "damaged: %s", text);
    SA_EACH(const char, text, verification->unchecked)
        sa_append_line(out, "not checked: %s", text);
    SA_EACH(const char, text, verification->notes)
        sa_append_line(out, "%s", text);
    sa_append_line(out, "%s: %s, %s%s%s",
                   verification->damage->len      ? "DAMAGED"
                   : verification->unchecked->len ? "INCOMPLETE"
                                                  : "OK",
                   sa_count_text(cli->arena, verification->runs, "run"),
                   sa_count_text(cli->arena, verification->files, "file"), public_key ? ", signatures" : "",
                   replay ? ", replay" : "");
    return verification->unchecked->len ? SA_EXIT_INCOMPLETE
           : verification->damage->len  ? SA_EXIT_FINDINGS
                                        : SA_EXIT_CLEAN;
}

/* The proof of a plan: once it is applied, an audit finds only what it listed, and a second plan changes nothing. */
#pragma once

/* arguments are the two URLs, quoted, and any options. client is a command that runs its standard input on the target,
 * and fails at the first error. It leaves the script in ./plan.sql and the last audit in ./report.json. */
void assert_plan_works(const char *arguments, const char *client);

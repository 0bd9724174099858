/* The commands. Each is given options that main has checked against what it takes. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

status inspect_command(const options* given);
status sample_command(const options* given);
status ease_command(const options* given);
status plot_command(const options* given);
status demo_command(const options* given);
status bake_command(const options* given);

#endif

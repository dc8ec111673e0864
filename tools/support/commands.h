/* The subcommands. argv[0] is the subcommand's name, and the result is the exit status. */
#ifndef TOOLS_COMMANDS_H
#define TOOLS_COMMANDS_H

int command_check(int argc, char **argv);
int command_info(int argc, char **argv);
int command_show(int argc, char **argv);
int command_dump(int argc, char **argv);
int command_convert(int argc, char **argv);
int command_merge(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_produce(int argc, char **argv);
int command_locate(int argc, char **argv);
int command_probe(int argc, char **argv);
int command_rules(int argc, char **argv);
int command_conform(int argc, char **argv);
int command_compat(int argc, char **argv);
int command_generate(int argc, char **argv);

#endif

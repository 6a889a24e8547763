/* `system("pause")` keeps a console window open. Here it would only start a shell, and on Windows add to the output. */
#include <strings.h>

int __real_system(const char *command);

int __wrap_system(const char *command) { return command && !strcasecmp(command, "pause") ? 0 : __real_system(command); }

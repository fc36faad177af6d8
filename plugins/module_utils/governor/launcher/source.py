"""The launcher's two small programs, which are compiled on the host. Ansible sends a module nothing but Python.

The hook is a library in LD_PRELOAD. Where a process starts one of NAMES, it starts the launcher in front of it. So
no command, build file or key of an action changes. It also adds FAILED to the name of a make or a Ninja that has
met an error, since that would otherwise wait for every compile that it has started.

The launcher sends its command to the supervisor's desk, and does what each answer's first letter says. The rest of
the answer is one more argument for the command, or a script that sends it to a helper. After a run it sends the wait
status, and listens again.
"""

from __future__ import absolute_import, division, print_function

NAME = "edgebuild-turn"
FAILED = " (failed)"
RUN, SEND, PASS, END = b"r", b"s", b"p", b"e"

HOOK = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* All of this may run between vfork and exec, so it uses the stack alone. */
#define MOST_WORDS 16384
typedef char *const *Words;
typedef struct { pid_t *pid; const posix_spawn_file_actions_t *files; const posix_spawnattr_t *attributes; } Spawn;

static const char *const names[] = {NAMES, NULL}, *const heirs[] = {HEIRS, NULL};
static __typeof__(execve) *real_execve, *real_execvpe;
static __typeof__(posix_spawn) *real_spawn, *real_spawnp;
static __typeof__(waitpid) *real_waitpid;
static char *(*real_dcgettext)(const char *, const char *, int);

__attribute__((constructor)) static void find_real_functions(void) {
    real_waitpid = dlsym(RTLD_NEXT, "waitpid");
    real_dcgettext = dlsym(RTLD_NEXT, "dcgettext");
    real_execve = dlsym(RTLD_NEXT, "execve");
    real_execvpe = dlsym(RTLD_NEXT, "execvpe");
    real_spawn = dlsym(RTLD_NEXT, "posix_spawn");
    real_spawnp = dlsym(RTLD_NEXT, "posix_spawnp");
}

static int start(const Spawn *spawn, int search, const char *path, Words argv, Words envp) {
    if (!real_spawnp) find_real_functions();
    if (!spawn) return (search ? real_execvpe : real_execve)(path, argv, envp);
    return (search ? real_spawnp : real_spawn)(spawn->pid, path, spawn->files, spawn->attributes, argv, envp);
}

static size_t count(Words words) {
    size_t found = 0;
    while (words && words[found]) found++;
    return found;
}

static int has(Words envp, const char *setting) {
    while (envp && *envp && strncmp(*envp, setting, strlen(setting))) envp++;
    return envp && *envp;
}

/* The name may have a target before it and a version after it, as in aarch64-linux-gnu-g++-12. */
static int is_listed(const char *path, const char *const *list) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path, *dash = strrchr(name, '-');
    size_t length = dash && !dash[1 + strspn(dash + 1, "0123456789.")] ? (size_t)(dash - name) : strlen(name);
    for (; *list; list++) {
        size_t size = strlen(*list);
        if (size <= length && !memcmp(name + length - size, *list, size))
            if (size == length || name[length - size - 1] == '-') return 1;
    }
    return 0;
}

static const char *locate(const char *name, int search, char *found) {
    const char *folder = search ? getenv("PATH") : NULL;
    if (strchr(name, '/')) return access(name, X_OK) ? NULL : name;
    while (folder) {
        int length = strcspn(folder, ":");
        snprintf(found, PATH_MAX, "%.*s/%s", length ? length : 1, length ? folder : ".", name);
        if (!access(found, X_OK)) return found;
        folder = folder[length] ? folder + length + 1 : NULL;
    }
    return NULL;
}

static int start_launcher(const Spawn *spawn, const char *program, Words argv, Words envp) {
    char *words[count(argv) + 3];
    words[0] = NAME;
    words[1] = (char *)program;
    memcpy(words + 2, argv, sizeof words - 2 * sizeof *words);
    return start(spawn, 0, LAUNCHER, words, envp);
}

static int start_with_hook(const Spawn *spawn, int search, const char *path, Words argv, Words envp) {
    size_t size = count(envp);
    char *variables[size + 2];
    if (size) memcpy(variables, envp, size * sizeof *envp);
    variables[size] = "LD_PRELOAD=" HOOK;
    variables[size + 1] = NULL;
    return start(spawn, search, path, argv, variables);
}

/* ldd would list the hook among a program's libraries, and a script might ship it. */
static int start_listing(const Spawn *spawn, int search, const char *path, Words argv, Words envp) {
    char *variables[count(envp) + 1], **next = variables;
    for (; *envp; envp++)
        if (strncmp(*envp, "LD_PRELOAD=", 11) || !strstr(*envp, HOOK)) *next++ = *envp;
    *next = NULL;
    return start(spawn, search, path, argv, variables);
}

static int route(const Spawn *spawn, int search, const char *path, Words argv, Words envp) {
    char found[PATH_MAX];
    const char *program;
    int is_wanted = count(argv) && count(argv) < MOST_WORDS && strcmp(program_invocation_short_name, NAME);
    if (has(envp, "LD_TRACE_LOADED_OBJECTS=")) return start_listing(spawn, search, path, argv, envp);
    if (is_wanted && is_listed(path, names) && (program = locate(path, search, found)) && !access(LAUNCHER, X_OK))
        return start_launcher(spawn, program, argv, envp);
    if (is_wanted && is_listed(path, heirs) && !has(envp, "LD_PRELOAD=") && !access(HOOK, R_OK))
        return start_with_hook(spawn, search, path, argv, envp);
    return start(spawn, search, path, argv, envp);
}

int execve(const char *path, Words argv, Words envp) { return route(NULL, 0, path, argv, envp); }
int execv(const char *path, Words argv) { return route(NULL, 0, path, argv, environ); }
int execvpe(const char *path, Words argv, Words envp) { return route(NULL, 1, path, argv, envp); }
int execvp(const char *path, Words argv) { return route(NULL, 1, path, argv, environ); }

int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *files,
                const posix_spawnattr_t *attributes, Words argv, Words envp) {
    Spawn spawn = {pid, files, attributes};
    return route(&spawn, 0, path, argv, envp);
}

int posix_spawnp(pid_t *pid, const char *path, const posix_spawn_file_actions_t *files,
                 const posix_spawnattr_t *attributes, Words argv, Words envp) {
    Spawn spawn = {pid, files, attributes};
    return route(&spawn, 1, path, argv, envp);
}

pid_t waitpid(pid_t pid, int *status, int options) {
    if (!real_waitpid) find_real_functions();
    pid = real_waitpid(pid, status, options);
    if (pid > 0 && status && *status && !strncmp(program_invocation_short_name, "ninja", 5))
        prctl(PR_SET_NAME, "ninja" FAILED);
    return pid;
}

/* A makefile may ignore an error, so only make's own words tell, before they are translated. */
char *dcgettext(const char *domain, const char *text, int category) {
    if (!real_dcgettext) find_real_functions();
    if (text && !strncmp(text, "*** Waiting for unfinished jobs", 31)) prctl(PR_SET_NAME, "make" FAILED);
    return real_dcgettext ? real_dcgettext(domain, text, category) : (char *)text;
}

/* AddressSanitizer would refuse to start a program that has another library loaded before its own. */
const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }

char *gettext(const char *text) { return dcgettext(NULL, text, LC_MESSAGES); }
"""

LAUNCHER = r"""
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define SET_CHILD_SUBREAPER 36
static const int forwarded[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, 0};
static volatile sig_atomic_t child, was_signalled;
static char answer[4096];

static void die_of(int number) {
    struct rlimit no_core = {0, 0};
    sigset_t only;
    setrlimit(RLIMIT_CORE, &no_core);
    signal(number, SIG_DFL);
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(128 + number);
}

static void forward(int number) {
    if (!child) die_of(number);
    was_signalled = 1;
    kill(child, number);
}

/* Anybody can take a dead supervisor's address, so only this user's is believed. */
static int reach_desk(void) {
    struct sockaddr_un address = {AF_UNIX, "\0" ADDRESS};
    struct ucred peer;
    socklen_t size = sizeof peer;
    int desk = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (connect(desk, (void *)&address, offsetof(struct sockaddr_un, sun_path) + sizeof ADDRESS)) return -1;
    return getsockopt(desk, SOL_SOCKET, SO_PEERCRED, &peer, &size) || peer.uid != geteuid() ? -1 : desk;
}

static int ask(int desk, const void *message, size_t size) {
    memset(answer, 0, sizeof answer);
    if (send(desk, message, size, MSG_NOSIGNAL) < 0) return 0;
    while (recv(desk, answer, sizeof answer - 1, 0) < 0 && errno == EINTR) {}
    return 1;
}

static void become(int argc, char **argv) {
    char *words[argc];
    if (answer[0] == 's') {
        argv[2] = argv[1];
        argv[1] = answer + 1;
        execv(argv[1], argv + 1);
        _exit(127);
    }
    memcpy(words, argv + 2, (argc - 2) * sizeof *words);
    words[argc - 2] = answer[1] ? answer + 1 : NULL;
    words[argc - 1] = NULL;
    execvp(argv[1], words);
    perror(argv[1]);
    _exit(127);
}

/* What the command starts is part of its turn. */
static void drop_hook(void) {
    char *list = getenv("LD_PRELOAD"), *ours = list ? strstr(list, HOOK) : NULL;
    if (!ours) return;
    memmove(ours, ours + strlen(HOOK), strlen(ours + strlen(HOOK)) + 1);
    if (!list[strspn(list, " :")]) unsetenv("LD_PRELOAD");
}

static int run(int argc, char **argv) {
    int status = 127 << 8;
    pid_t ended, started = fork();
    if (!started) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        become(argc, argv);
    }
    if (started < 0) perror(argv[1]);
    child = started < 0 ? 0 : started;
    while (child && (ended = wait(&status)) != child && (ended > 0 || errno == EINTR)) {}
    child = 0;
    return status;
}

int main(int argc, char **argv) {
    const int *number;
    int desk, status = 0;
    /* With no command, it only shows that it can run here. */
    if (argc < 3) return 0;
    prctl(PR_SET_NAME, NAME);
    desk = reach_desk();
    /* The words lie one after the other. */
    if (desk < 0 || !ask(desk, argv[1], strchr(argv[argc - 1], 0) - argv[1]) || answer[0] == 'p') become(argc, argv);
    /* The supervisor has gone, and hundreds may have been waiting. */
    if (answer[0] != 'r' && answer[0] != 's') die_of(SIGTERM);

    drop_hook();
    prctl(SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    for (number = forwarded; *number; number++)
        if (signal(*number, forward) == SIG_IGN) signal(*number, SIG_IGN);
    while (answer[0] == 'r' || answer[0] == 's') {
        status = run(argc, argv);
        if (was_signalled || !ask(desk, &status, sizeof status)) break;
    }
    if (WIFSIGNALED(status)) die_of(WTERMSIG(status));
    return WEXITSTATUS(status);
}
"""

/* Starts, pauses and ends worker processes. */
#include "contender.h"
#include "paths.h"

#include <err.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become_worker(const contender *self, int request_fd, int reply_fd) {
    static const char *const cache_variables[] = {"RUNNEL_CACHE_DIR", "POCL_CACHE_DIR",
                                                  "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR",
                                                  "__GL_SHADER_DISK_CACHE_PATH"};
    for (size_t i = 0; self->cache_dir && i < sizeof cache_variables / sizeof(char *); i++)
        setenv(cache_variables[i], self->cache_dir, true);
    if (self->opencl_driver[0])
        setenv("OCL_ICD_VENDORS", self->opencl_driver, true);
    char *program = path_beside_program("workers/%s", self->worker);
    if (dup2(request_fd, STDIN_FILENO) >= 0 && dup2(reply_fd, REPLY_FD) >= 0)
        execl(program, self->name, self->name, self->model, (char *)NULL);
    warn("%s", program);
    _exit(EXIT_FAILURE);
}

static void start(contender *self) {
    int requests[2], replies[2];
    if (pipe2(requests, O_CLOEXEC) || pipe2(replies, O_CLOEXEC))
        err(EXIT_FAILURE, "pipe");
    self->process = fork();
    if (self->process < 0)
        err(EXIT_FAILURE, "fork");
    if (self->process == 0)
        become_worker(self, requests[0], replies[1]);
    close(requests[0]);
    close(replies[1]);
    self->request_fd = requests[1];
    self->reply_fd = replies[0];
}

int contender_end(contender *self) {
    if (!self->process)
        return 0;
    close(self->request_fd);
    close(self->reply_fd);
    kill(self->process, SIGCONT);
    int status = 0;
    if (waitpid(self->process, &status, 0) > 0 && WIFSIGNALED(status))
        warnx("%s: %s", self->name, strsignal(WTERMSIG(status)));
    self->process = 0;
    return status;
}

double contender_ask(contender *self, const bench_request *request) {
    if (self->process)
        kill(self->process, SIGCONT);
    else
        start(self);
    double reply = 0;
    if (write(self->request_fd, request, sizeof *request) != sizeof *request ||
        read(self->reply_fd, &reply, sizeof reply) != sizeof reply) {
        int status = contender_end(self);
        return WIFEXITED(status) && WEXITSTATUS(status) == EXIT_UNABLE ? INFINITY : NAN;
    }
    if (!self->is_gpu)
        kill(self->process, SIGSTOP);
    return reply;
}

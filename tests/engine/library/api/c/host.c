/* A C program with habits of its own, which the library must leave alone.
 * Usage: test-library-host SCENE [ACCELERATOR]. It prints only what went wrong. */
#define _GNU_SOURCE
#include <cblas.h>
#include <splitpoint.h>

#include <dirent.h>
#include <dlfcn.h>
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(claim) check(claim, #claim, __LINE__)

static const char* accelerator = "";

static void check(int holds, const char* claim, int line) {
    if (!holds) {
        printf("line %d: %s\n%s\n%s: %s\n", line, claim, splitpoint_last_error(), splitpoint_last_devices(),
               splitpoint_last_reason());
        fflush(stdout);
        _exit(1);
    }
}

static int split_with_accelerator(void) {
    const char* const devices[] = {"cpu", accelerator};
    const double shares[] = {0.5, 0.5};
    return splitpoint_use_split(2, devices, shares);
}

static int use_cpu(void) {
    const char* const cpu = "cpu";
    const double share = 1;
    return splitpoint_use_split(1, &cpu, &share);
}

/* Every element of the square is n times that of the factor squared. */
static int square(int n, double element, double expected) {
    double* a = malloc(2 * sizeof(double) * n * n);
    double* c = a + n * n;
    for (int index = 0; index < n * n; ++index) {
        a[index] = element;
    }
    const int status =
        splitpoint_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, n, n, n, 1, a, n, a, n, 0, c, n);
    CHECK(status != 0 || (c[0] == expected && c[n * n - 1] == expected));
    free(a);
    return status;
}

static void compute(void) {
    double a[] = {4, 2, 2, 5};
    CHECK(square(200, 1, 200) == 0);
    CHECK(splitpoint_dpotrf(CblasColMajor, 'L', 2, a, 2) == 0 && a[0] == 2 && a[1] == 1 && a[3] == 2);
}

static unsigned long hash_of_environment(void) {
    unsigned long hash = 0;
    for (char** entry = environ; *entry != NULL; ++entry) {
        for (const char* letter = *entry; *letter != '\0'; ++letter) {
            hash = 31 * hash + (unsigned char)*letter;
        }
    }
    return hash;
}

static void reap(int number) {
    (void)number;
    while (waitpid(-1, NULL, WNOHANG) > 0) {
    }
}

static void keeps_state(void) {
    const unsigned long environment = hash_of_environment();
    struct sigaction before[SIGSYS + 1];
    for (int number = 1; number <= SIGSYS; ++number) {
        sigaction(number, NULL, &before[number]);
    }
    fesetround(FE_DOWNWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO);
    for (int round = 0; round < 2; ++round) {
        compute();
        CHECK(square(16, 1e200, __builtin_inf()) == 0);
        CHECK(splitpoint_dpotrf(CblasColMajor, 'X', 1, NULL, 1) == -2);
        CHECK(splitpoint_free(splitpoint_alloc(100)) == 0);
        CHECK(split_with_accelerator() == 0);
    }
    CHECK(fetestexcept(FE_ALL_EXCEPT) == 0 && fegetround() == FE_DOWNWARD);
    CHECK(hash_of_environment() == environment);
    for (int number = 1; number <= SIGSYS; ++number) {
        struct sigaction now;
        CHECK(sigaction(number, NULL, &now) == 0 && now.sa_handler == before[number].sa_handler);
    }
}

static void keeps_blas_threads(void) {
    void* const blas = dlopen("libopenblas.so.0", RTLD_NOW);
    int (*get_threads)(void) = NULL;
    void (*set_threads)(int) = NULL;
    CHECK(blas != NULL);
    *(void**)&get_threads = dlsym(blas, "openblas_get_num_threads");
    *(void**)&set_threads = dlsym(blas, "openblas_set_num_threads");
    set_threads(5);
    const int threads = get_threads();

    pid_t ids[256];
    cpu_set_t masks[256];
    int count = 0;
    DIR* const tasks = opendir("/proc/self/task");
    for (struct dirent* task; count < 256 && (task = readdir(tasks)) != NULL;) {
        ids[count] = atoi(task->d_name);
        count += ids[count] > 0 && sched_getaffinity(ids[count], sizeof masks[0], &masks[count]) == 0;
    }
    closedir(tasks);

    CHECK(use_cpu() == 0);
    compute();
    CHECK(split_with_accelerator() == 0);
    compute();
    CHECK(get_threads() == threads);
    for (int index = 0; index < count; ++index) {
        cpu_set_t mask; /* A compiler that PoCL forks ends OpenBLAS's threads. */
        CHECK(sched_getaffinity(ids[index], sizeof mask, &mask) != 0 || CPU_EQUAL(&mask, &masks[index]));
    }
}

static void in_child(void (*scene)(void)) {
    int status = 1;
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        scene();
        _exit(0);
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void* compute_often(void* unused) {
    for (int round = 0; round < 40; ++round) {
        compute();
    }
    return unused;
}

static void without_the_parents_accelerator(void) {
    CHECK(square(16, 1, 16) == SPLITPOINT_ERROR_DEVICE && strstr(splitpoint_last_error(), "forked"));
    CHECK(use_cpu() == 0);
    compute();
}

static void with_an_accelerator_of_its_own(void) {
    CHECK(split_with_accelerator() == 0);
    compute();
}

static void forks(void) {
    pthread_t threads[2];
    CHECK(use_cpu() == 0);
    compute();
    for (int index = 0; index < 2; ++index) {
        CHECK(pthread_create(&threads[index], NULL, compute_often, NULL) == 0);
    }
    for (int round = 0; round < 8; ++round) {
        in_child(compute);
    }
    for (int index = 0; index < 2; ++index) {
        pthread_join(threads[index], NULL);
    }
    in_child(with_an_accelerator_of_its_own);
    with_an_accelerator_of_its_own();
    in_child(without_the_parents_accelerator);
    compute();
}

/* Prints who made a small product and a larger one. */
static void follows_stored_policy(void) {
    for (int n = 32; n <= 128; n *= 4) {
        CHECK(square(n, 1, n) == 0);
        printf("%s; %s\n", splitpoint_last_devices(), splitpoint_last_reason());
    }
}

int main(int argc, char** argv) {
    const char* const scene = argc > 1 ? argv[1] : "";
    accelerator = argc > 2 ? argv[2] : "";
    if (strcmp(scene, "state") == 0) {
        keeps_state();
    } else if (strcmp(scene, "threads") == 0) {
        keeps_blas_threads();
    } else if (strcmp(scene, "fork") == 0) {
        forks();
    } else if (strcmp(scene, "exit") == 0) {
        atexit(compute);
        CHECK(use_cpu() == 0);
        compute();
    } else {
        signal(SIGCHLD, strcmp(scene, "reap") == 0 ? reap : strcmp(scene, "ignore") == 0 ? SIG_IGN : SIG_DFL);
        CHECK(close(STDIN_FILENO) == 0 && chdir("/") == 0);
        follows_stored_policy();
    }
    return 0;
}

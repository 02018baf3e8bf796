#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

__asm__(".globl marker\nmarker:");

struct node { struct node *left, *right; unsigned key : 20, tag : 3; char name[24]; };
static _Thread_local int depth;
_Atomic long visits;
int limit;

int over(int x) { return x > limit; }
static int apply(int (*test)(int), int x) { return test(x); }
int twice(int (*test)(int), int x) { return apply(test, x) + apply(test, x + 1); }

struct node *insert(struct node *root, unsigned key, const char *name) {
    atomic_fetch_add(&visits, 1);
    if (!root) {
        if (!(root = malloc(sizeof *root))) abort();
        *root = (struct node){.key = key};
        strncpy(root->name, name, sizeof root->name - 1);
    } else if (depth++, key < root->key) root->left = insert(root->left, key, name);
    else root->right = insert(root->right, key, name);
    return root;
}

int sum(int count, ...) {
    va_list list;
    int total = 0, values[count];
    va_start(list, count);
    for (int i = 0; i < count; i++) values[i] = va_arg(list, int);
    va_end(list);
    for (int i = 0; i < count; i++) total += values[i];
    return total;
}

int run(const unsigned char *code, volatile int *port) {
    static void *const steps[] = {&&stop, &&add};
    int total = 0;
    __builtin_assume(code != 0);
    port = __builtin_assume_aligned((int *)port, 16);
add:
    total += *port;
    goto *steps[*code++ & 1];
stop:
    return total;
}

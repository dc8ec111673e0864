/* The compilers' tests give this program profiles by line offset: keep its lines where they are. */
int work(int value);
int rare(int value);
int route(int value, int (*next)(int));

static int mix(int value) {
    if (value & 1)
        return work(value);
    return rare(value) * 3;
}

int route(int value, int (*next)(int)) {
    int result;
    if (value > 10)
        result = work(value);
    else
        result = rare(value);
    result += next(result);
    return mix(result);
}

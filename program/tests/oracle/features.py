"""The language features of generated programs, each as a piece of source.

In a piece, `@` stands for a few random statements that use `x`, and `$` for the feature's name. `main` calls `$(x)`.
The programs are never run.
"""
import random
from typing import NamedTuple

HEADER = """\
extern volatile int sink;
void mark(int);
#define KEPT __attribute__((noinline))
#define TWICE(statement) statement; statement
"""

# Each has an effect, so that some instruction is left of it. N stands for a random number.
STATEMENTS = (
    "sink = x + N;",
    "mark(N);",
    "x += sink * N;",
    "if (sink & N)\n    mark(x);",
    "if (sink > N) mark(N); else sink = x;",
    "if (sink == N && x != sink) {\n    mark(x + N);\n} else {\n    x ^= sink;\n}",
    "for (int i = 0; i < x; i++)\n    sink = i * N;",
    "for (int i = 0; i < 3; i++) mark(i + N);",
    "while (sink > N) {\n    mark(x);\n    x += sink;\n}",
    "switch (sink) {\ncase 1: mark(N); break;\ncase 2: x += sink; break;\ncase 7: sink = N;\n}",
    "mark(sink ? x\n          : sink + N);",
    "TWICE(mark(x + N));",
)


def statements(chance: random.Random) -> str:
    lines = ["mark(x);"]
    for statement in chance.choices(STATEMENTS, k=chance.randint(1, 2)):
        lines += [""] * chance.choice((0, 0, 1, 3))
        lines += statement.replace("N", str(chance.randint(3, 99))).splitlines()
    return "\n    ".join([*lines, "sink = x;"])


class Feature(NamedTuple):
    first: str  # in the unit of main
    second: str = ""  # in another unit
    header: str = ""  # in both


C = {
    "plain": Feature("KEPT int $(int x) {\n    @\n    return x;\n}"),
    "spread": Feature("int $(int x);\n\nKEPT\nint\n$(\n    int x)\n{\n    @\n    return x;\n}"),
    "local": Feature("static KEPT int $(int x) {\n    @\n    return x;\n}"),
    "twins": Feature("""\
int $_other(int);
static KEPT int $_twin(int x) {
    @
    return x;
}
KEPT int $(int x) {
    @
    return $_twin(x) + $_other(x);
}""", """\
static KEPT int $_twin(int x) {
    @
    return x;
}
KEPT int $_other(int x) {
    @
    return $_twin(x) + 1;
}"""),
    "nested": Feature("""\
static inline int $_inner(int x) {
    @
    return x;
}
static inline int $_middle(int x) {
    @
    return $_inner(x) + 1;
}
KEPT int $(int x) {
    @
    return sink ? $_middle(x) : 2;
}"""),
    "forced": Feature("""\
static inline __attribute__((always_inline)) int $_inner(int x) {
    @
    return x;
}
KEPT int $(int x) {
    @
    return $_inner(x) + $_inner(sink);
}"""),
    "exported": Feature("""\
int $_inner(int x) {
    mark(x);
    if (sink)
        mark(1);
    return sink;
}
KEPT int $(int x) {
    @
    return $_inner(x) + 1;
}"""),
    "shared": Feature("int $_other(int);\nKEPT int $(int x) {\n    @\n    return $_inner(x) + $_other(x);\n}",
                      "KEPT int $_other(int x) {\n    @\n    return $_inner(x) + 1;\n}",
                      "static inline int $_inner(int x) {\n    @\n    return x;\n}"),
    "apart": Feature("int $_other(int);\nKEPT int $(int x) {\n    @\n    return $_other(x) + 1;\n}",
                     "int $_other(int x) {\n    @\n    return x;\n}"),
    "cloned": Feature("""\
static KEPT int $_inner(int x, int constant, int unused) {
    @
    return x * constant;
}
KEPT int $(int x) {
    @
    return $_inner(x, 5, sink) + $_inner(sink, 5, x);
}"""),
    "unlikely": Feature("""\
KEPT __attribute__((cold)) void $_report(int x) {
    @
}
int $(int x) {
    @
    if (__builtin_expect(sink == 77, 0)) {
        $_report(x);
        @
        $_report(x);
    }
    return x;
}"""),
    "partial": Feature("""\
int $_inner(int x) {
    if (__builtin_expect(sink & 3, 1))
        return x;
    @
    @
    return x;
}
KEPT int $(int x) {
    @
    x = $_inner(x);
    return $_inner(x + 1) + 1;
}"""),
    "recursive": Feature("int $(int x) {\n    @\n    return x > 1 ? $(x - 1) + $(sink) : 1;\n}"),
    "indirect": Feature("""\
static int $_target(int x) {
    @
    return x;
}
int (*volatile $_pointer)(int) = $_target;
KEPT int $(int x) {
    @
    return $_pointer(x) + 1;
}"""),
    "aliased": Feature("""\
KEPT int $_real(int x) __asm__("$_real");
int $_real(int x) {
    @
    return x;
}
int $(int) __attribute__((alias("$_real")));"""),
    "overridden": Feature("__attribute__((weak)) int $(int x) {\n    @\n    return x;\n}",
                          "KEPT int $(int x) {\n    @\n    return x + 1;\n}"),
    "identical": Feature("".join(f"KEPT int $_{name}(int x) {{\n    mark(x);\n    if (sink)\n        mark(2);\n"
                                 "    return sink;\n}\n" for name in ("one", "two"))
                         + "KEPT int $(int x) {\n    @\n    return $_one(x) + $_two(x);\n}"),
    "versions": Feature('__attribute__((target_clones("avx2", "default")))\nint $(int x) {\n    @\n    return x;\n}'),
    "openmp": Feature("KEPT int $(int x) {\n    @\n#pragma omp parallel firstprivate(x)\n    {\n    @\n    }\n"
                      "    return x;\n}"),
}

CPLUSPLUS = {
    "lambda": Feature("""\
KEPT int $(int x) {
    @
    auto kept = [](int x) KEPT {
    @
        return x;
    };
    return kept(x) + kept(sink);
}"""),
    "closure": Feature("""\
template <class F> inline int $_apply(F f) {
    mark(1);
    return f(sink) + 1;
}
KEPT int $(int y) {
    mark(y);
    return $_apply([&](auto x) {
    @
        return x + y;
    });
}"""),
    "templates": Feature("""\
template <class T>
KEPT T $_kept(T x) {
    @
    return x;
}
template <class T> inline T $_inner(T x) {
    @
    return x;
}
KEPT int $(int x) {
    @
    return $_kept(x) + $_kept<long>(x) + $_inner(x) + $_inner<short>(x);
}"""),
    "methods": Feature("""\
struct $_type {
    $_type(int x);
    KEPT ~$_type() {
        int x = member;
    @
    }
    virtual int step(int x) {
    @
        return x + member;
    }
    int member;
};
$_type::$_type(int x) : member(x) {
    @
}
KEPT int $(int x) {
    $_type object(x);
    mark(x);
    return object.step(x);
}"""),
    "overloads": Feature("""\
namespace {
KEPT int $_inner(int x) {
    @
    return x;
}
int $_inner(long x) {
    @
    return x;
}
}
KEPT int $(int x) {
    @
    return $_inner(x) + $_inner(long(sink));
}"""),
    "comdat": Feature("int $_other(int);\nKEPT int $(int x) {\n    @\n    return $_inner(x) + $_other(x);\n}",
                      "KEPT int $_other(int x) {\n    @\n    return $_inner(x) + 1;\n}",
                      "KEPT inline int $_inner(int x) {\n    @\n    return x;\n}"),
    "exceptions": Feature("""\
KEPT int $(int x) {
    try {
    @
        if (sink == 5)
            throw x;
    } catch (int x) {
    @
    }
    return x;
}"""),
    "targets": Feature("".join(f'__attribute__((target("{target}"))) int $(int x) {{\n    @\n    return x;\n}}\n'
                               for target in ("default", "avx2"))),
    "coroutine": Feature("""\
#include <coroutine>
struct $_job {
    struct promise_type {
        $_job get_return_object() { return {}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
};
void *volatile $_waiting;
struct $_pause {
    int x;
    bool await_ready() { return false; }
    void await_suspend(std::coroutine_handle<> handle) {
        $_waiting = handle.address();
    @
    }
    void await_resume() {}
};
KEPT $_job $(int x) {
    @
    co_await $_pause{x};
    @
}"""),
}

ALL = {**C, **CPLUSPLUS}

// A reader of raw103 with seven planted bugs of other kinds than those of five.c, each marked
// where a finding should place it. Nearly every mutant of a short file meets one of the first two.
//
//   MAGIC   the magic is compared before the size, so even the empty input fails.
//   LOOP    a count of cutoffs is not checked, and the loop goes on at the end of the file.
//   THROW   an exception leaves the reader.
//   LINE    a helper aborts for a line above 65535,
//   TWICE   and for a function that inlines itself.
//   LEAK    a function without records is never deleted.
//   FREED   a function with a huge head is deleted, and then used in one of two other functions.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

namespace {

[[noreturn]] void die() {
    std::abort();
}

struct Function {
    uint64_t head = 0, total = 0, records = 0;
};

class Reader {
  public:
    Reader(const uint8_t *data, size_t size) : at(data), end(data + size) {
    }

    void read() {
        for (int i = 0; i < 5; i++)
            next();
        for (uint64_t cutoffs = next(); cutoffs; cutoffs--) // LOOP
            for (int i = 0; i < 3; i++)
                next();
        for (uint64_t count = next(); count && ok; count--) {
            names.emplace_back();
            while (at < end && *at)
                names.back() += static_cast<char>(*at++);
            ok = at++ < end;
        }
        while (ok && at < end)
            function();
    }

  private:
    const uint8_t *at, *end;
    bool ok = true;
    uint64_t sum = 0;
    std::vector<std::string> names;

    uint64_t next() {
        uint64_t value = 0;
        for (int shift = 0; shift < 64 && at < end; shift += 7) {
            value |= uint64_t{*at & 0x7fU} << shift;
            if (!(*at++ & 0x80))
                return value;
        }
        ok = false;
        return 0;
    }

    template <typename Index> const std::string &name(Index index) {
        static const std::string none;
        return ok ? names.at(index) : none; // THROW
    }

    Function body(const std::string &own, int depth) {
        Function result;
        result.total = next();
        result.records = next();
        for (uint64_t i = 0; i < result.records && ok; i++) {
            if (next() > 65535)
                die(); // LINE
            next();
            next();
            for (uint64_t targets = next(); targets && ok; targets--) {
                name(static_cast<uint32_t>(next()));
                next();
            }
        }
        for (uint64_t inlinees = next(); inlinees && ok && depth < 20; inlinees--) {
            next();
            next();
            const std::string &callee = name(next());
            if (ok && &callee == &own)
                die(); // TWICE
            body(callee, depth + 1);
        }
        return result;
    }

    void add_total(const Function &f) {
        sum += f.total;
    }

    void add_records(const Function &f) {
        sum += f.records;
    }

    void function() {
        uint64_t head = next();
        auto *f = new Function(body(name(next()), 0)); // LEAK
        if (ok && f->records == 0)
            return;
        if (head >> 40)
            delete f; // FREED
        if (head & 1)
            add_total(*f);
        else
            add_records(*f);
        delete f;
    }
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (std::memcmp(data, "\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53\x67", 10) == 0) // MAGIC
        Reader(data + 10, size - 10).read();
    return 0;
}

// Builds, prints, parses and queries a document, as often as the argument says.
#include "pugixml.hpp"

#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

struct string_writer : pugi::xml_writer {
    std::string text;
    void write(const void *data, size_t size) override {
        text.append(static_cast<const char *>(data), size);
    }
};

std::string catalogue(int books) {
    static const char *const genres[] = {"poetry", "travel", "science & nature", "history"};
    pugi::xml_document document;
    pugi::xml_node root = document.append_child("catalogue");
    for (int i = 0; i < books; i++) {
        pugi::xml_node book = root.append_child("book");
        book.append_attribute("id") = i;
        book.append_attribute("genre") = genres[i * 7 % 4];
        book.append_child("title").text() = "The <collected> works, in several volumes";
        book.append_child("price").text() = i * 37 % 100;
        for (int j = 0; j < i % 4; j++)
            book.append_child("author").append_attribute("name") = genres[j];
    }
    string_writer writer;
    document.save(writer);
    return writer.text;
}

} // namespace

int main(int argc, char **argv) {
    size_t sum = 0;
    for (long round = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1; round > 0; round--) {
        std::string text = catalogue(2000);
        pugi::xml_document document;
        for (int i = 0; i < 4; i++)
            document.load_string(text.c_str());
        sum += document.select_nodes("//book[@genre='travel' and count(author) > 1]/title").size();
        sum += document.select_nodes("//author[starts-with(@name, 'poe')]/..").size();
        for (pugi::xml_node book : document.child("catalogue").children("book"))
            sum += book.child("price").text().as_uint();
    }
    std::printf("%zu\n", sum);
}

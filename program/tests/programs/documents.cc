// The template-heavy C++ program that the fit check is tried on: it writes and parses JSON with RapidJSON, and
// indexes it with the standard containers. An argument selects a second workload.
#include <rapidjson/document.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

static std::string write_orders(unsigned count, unsigned customers) {
    rapidjson::StringBuffer buffer;
    rapidjson::Writer<rapidjson::StringBuffer> writer(buffer);
    writer.StartArray();
    for (unsigned i = 0; i < count; i++) {
        writer.StartObject();
        writer.Key("customer");
        writer.String(("customer \"" + std::to_string(i * 7919 % customers)).c_str());
        writer.Key("price");
        writer.Double(i * 31 % 1000 / 7.0);
        writer.Key("items");
        writer.StartArray();
        for (unsigned j = 0; j < i % 5; j++)
            writer.Uint(i * j);
        writer.EndArray();
        writer.EndObject();
    }
    writer.EndArray();
    return buffer.GetString();
}

__attribute__((noinline)) int run(bool second) {
    rapidjson::Document orders;
    orders.Parse(write_orders(2000, second ? 11 : 500).c_str());
    std::map<std::string, std::vector<double>> prices;
    std::vector<std::pair<double, unsigned>> ranking;
    for (const auto &order : orders.GetArray()) {
        prices[order["customer"].GetString()].push_back(order["price"].GetDouble());
        ranking.emplace_back(order["price"].GetDouble(), order["items"].Size());
    }
    for (auto &customer : prices)
        std::sort(customer.second.begin(), customer.second.end());
    std::sort(ranking.begin(), ranking.end(), [](auto a, auto b) { return a > b; });
    return ranking.size() != 2000;
}

// No recording has the call of main, and GCC 12 may drop the counts of a function without one.
int main(int argc, char **) {
    return run(argc > 1) ? 2 : 0;
}

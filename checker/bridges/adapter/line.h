// A line of the adapter protocol: one JSON object. Values stay as they were
// written, so that an id comes back exactly as it was given.
#ifndef WARPCHECK_LINE_H
#define WARPCHECK_LINE_H

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

// Splits the inside of a JSON object or array at its own commas and colons.
inline std::vector<std::string> split(const std::string &json, char open, char close) {
    std::vector<std::string> parts(1);
    int depth = 0;
    bool quoted = false, escaped = false;
    std::string outside;
    for (char c : json) {
        if (quoted) {
            quoted = escaped || c != '"';
            escaped = !escaped && c == '\\';
        } else if (std::isspace(static_cast<unsigned char>(c))) {
            continue;
        } else if (depth == 0 || (depth == 1 && c == close)) {
            depth = c == open;
            outside += c;
            continue;
        } else if (depth == 1 && (c == ',' || c == ':')) {
            parts.emplace_back();
            continue;
        } else {
            quoted = c == '"';
            depth += (c == '{' || c == '[') - (c == '}' || c == ']');
        }
        parts.back() += c;
    }
    if (outside == std::string{open, close} && parts.size() == 1 && parts[0].empty()) return {};
    if (outside != std::string{open, close} || std::count(parts.begin(), parts.end(), ""))
        throw std::invalid_argument(std::string("expected JSON of the form ") + open + "..." + close);
    return parts;
}

inline std::string quote(const std::string &word) { return '"' + word + '"'; }

inline std::string lower(std::string text) {
    for (char &c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text;
}

// A time as JSON that reads back exactly.
inline std::string number(double t) {
    char text[32];
    std::snprintf(text, sizeof text, "%.15g", t);
    if (std::strtod(text, nullptr) != t) std::snprintf(text, sizeof text, "%.17g", t);
    return std::isfinite(t) ? text : quote(text);
}

class Line {
public:
    static Line parse(const std::string &json) {
        std::vector<std::string> parts = split(json, '{', '}');
        if (parts.size() % 2) throw std::invalid_argument("a key has no value");
        Line line;
        for (size_t i = 0; i < parts.size(); i += 2) line.fields.emplace_back(parts[i], parts[i + 1]);
        return line;
    }

    static Line of(const std::string &op) { return Line().set("op", quote(op)); }

    // The value's JSON; null if the key is absent.
    std::string get(const std::string &key) const {
        for (const Field &f : fields)
            if (f.first == quote(key)) return f.second;
        return "null";
    }

    bool has(const std::string &key) const { return get(key) != "null"; }

    std::string need(const std::string &key) const {
        if (!has(key)) throw std::invalid_argument(quote(key) + " is missing");
        return get(key);
    }

    double real(const std::string &key) const {
        std::string json = need(key);
        if (json == quote("inf")) return HUGE_VAL;
        char *end;
        double value = std::strtod(json.c_str(), &end);
        if (*end || std::isnan(value)) throw std::invalid_argument(quote(key) + " is not a number");
        return value;
    }

    Line &erase(const std::string &key) {
        auto named = [&](const Field &f) { return f.first == quote(key); };
        fields.erase(std::remove_if(fields.begin(), fields.end(), named), fields.end());
        return *this;
    }

    Line &set(const std::string &key, const std::string &json) {
        erase(key).fields.emplace_back(quote(key), json);
        return *this;
    }

    std::string text() const {
        std::string json;
        for (const Field &f : fields) json += (json.empty() ? "{" : ",") + f.first + ":" + f.second;
        return json + "}\n";
    }

private:
    typedef std::pair<std::string, std::string> Field;
    std::vector<Field> fields;
};

#endif

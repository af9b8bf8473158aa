// Echoes lines as the adapter reads and writes them: the part of it that needs no RTI.
#include <iostream>

#include "adapter/line.h"

int main() {
    for (std::string text; std::getline(std::cin, text);) try {
            Line line = Line::parse(text);
            if (line.has("to")) line.set("to", std::to_string(split(line.get("to"), '[', ']').size()));
            std::cout << line.set("time", number(line.real("time"))).text();
        } catch (const std::invalid_argument &e) {
            std::cout << e.what() << "\n";
        }
}

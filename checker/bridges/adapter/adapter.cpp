// The adapter hosts a whole federation on any RTI with the IEEE 1516.1-2010 C++
// API, behind warpcheck's adapter protocol. See docs/bridges.md.
#include <chrono>
#include <iostream>
#include <random>

#include "federate.h"

namespace {

const char usage[] =
    "usage: adapter FOM SETTINGS [SILENCE]\n"
    "  FOM       the path of the adapter's fom.xml\n"
    "  SETTINGS  how to connect: the RTI's local settings designator\n"
    "  SILENCE   for an RTI with no central server: the milliseconds without a callback that mean rest\n"
    "example: warpcheck test -- ./adapter fom.xml thread://\n";

struct Options {
    std::wstring fom, settings;
    double silence; // milliseconds; 0 to use round trips instead
};

// An RTI may exchange messages of its own that show in no callback and no GALT.
// Rest is this many round trips in a row in which nothing shows; OpenRTI needs 3.
const int stillRounds = 5;
// GALT may creep for ever, so that alone keeps the adapter from rest no longer than this.
const double creepLimit = 500; // milliseconds
const double answerLimit = 5000; // milliseconds

double now() { return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

class Federation {
public:
    explicit Federation(const Options &options) : options(options), host(execution, federateCount, options.settings) {
        // Several adapters may share one RTI.
        std::random_device random;
        execution.name = L"warpcheck-" + std::to_wstring(random()) + L"-" + std::to_wstring(random());
        host.rti->createFederationExecution(execution.name, options.fom, L"HLAfloat64Time");
    }

    // A faulty RTI may refuse any step of this, which must not stop the next federation.
    ~Federation() {
        for (auto &f : federates) {
            if (f.second->joined) attempt([&] { f.second->resign(); });
            attempt([&] { f.second->rti->disconnect(); });
        }
        attempt([&] { host.rti->destroyFederationExecution(execution.name); });
        attempt([&] { host.rti->disconnect(); });
    }

    void call(Line &line) {
        int index = federateNumber(line.need("fed"));
        if (!federates.count(index)) {
            std::unique_ptr<Federate> connected(new Federate(execution, index, options.settings));
            federates[index] = std::move(connected);
        }
        caller = federates[index].get();
        caller->call(line);
    }

    // A join is not done until its subscriptions have reached the RTI.
    void finishJoin() { exchange([&](const Federate &f) { return &f == caller; }); }

    // Prints callbacks for this many milliseconds.
    void wait(double ms) {
        for (double end = now() + ms; now() < end && !federates.empty(); print())
            for (auto &f : federates) f.second->rti->evokeMultipleCallbacks(0.0002, 0.01);
    }

    // Prints callbacks until the federation seems to be at rest.
    void rest() {
        // The others first, or the caller would hardly ever hear their answers before its own callbacks.
        exchange([&](const Federate &f) { return &f != caller; });
        const int enough = options.silence > 0 ? 1 : stillRounds;
        const double limit = now() + creepLimit;
        std::vector<double> before = galts();
        for (int still = 0; still < enough;) {
            size_t seen = printed;
            exchange([](const Federate &) { return true; });
            std::vector<double> after = galts();
            still = printed != seen || (after != before && now() < limit) ? 0 : still + 1;
            before.swap(after);
        }
    }

    void print() {
        if (execution.callbacks.empty()) return;
        std::cout << execution.callbacks << std::flush;
        printed += execution.callbacks.size();
        execution.callbacks.clear();
    }

private:
    const Options &options;
    Execution execution;
    Federate host; // creates and destroys the execution, and never joins
    std::map<int, std::unique_ptr<Federate>> federates;
    Federate *caller = nullptr; // the last
    size_t printed = 0;

    template <class Step> static void attempt(Step step) {
        try {
            step();
        } catch (const Exception &e) {
            std::cerr << "adapter: while ending a federation: " << narrow(e.what()) << "\n";
        }
    }

    // Lets what is in flight move one step. Each chosen federate asks the RTI a
    // question that changes nothing: over first-in first-out links to a server,
    // what it sent before has been passed on by the time of the answer. Unlike a
    // sleep, this is quick on an idle machine and still right on a busy one.
    template <class Chosen> void exchange(Chosen chosen) {
        if (options.silence > 0) return wait(options.silence);
        for (auto &f : federates)
            if (chosen(*f.second)) {
                f.second->listed = false;
                f.second->rti->listFederationExecutions();
            }
        const double limit = now() + answerLimit;
        for (auto &f : federates)
            for (bool more = false; !f.second->listed || more; print()) {
                if (!f.second->listed && now() > limit)
                    throw std::runtime_error("the RTI does not answer listFederationExecutions; if it never does, give SILENCE");
                more = f.second->rti->evokeCallback(f.second->listed ? 0 : 0.1);
            }
    }

    // Null messages show only here.
    std::vector<double> galts() {
        std::vector<double> all;
        HLAfloat64Time t;
        for (auto &f : federates) try {
                if (f.second->joined && f.second->rti->queryGALT(t)) all.push_back(t.getTime());
            } catch (const Exception &) { // an RTI without the query is judged by its callbacks
            }
        return all;
    }
};

void serve(const Options &options) {
    std::unique_ptr<Federation> federation(new Federation(options));
    bool fresh = true;
    for (std::string text; std::getline(std::cin, text);) try {
            if (text.find_first_not_of(" \t\r") == std::string::npos) continue;
            Line line = Line::parse(text);
            const std::string op = lower(line.need("op"));
            double ms = 0;
            if (op == quote("note")) continue;
            if (op == quote("wait")) {
                ms = line.real("ms");
            } else if (op != quote("reset")) {
                federation->call(line);
                fresh = false;
            } else if (!fresh) {
                federation.reset();
                federation.reset(new Federation(options));
                fresh = true;
            }
            std::cout << line.text() << std::flush;
            federation->print();
            if (op == quote("join")) federation->finishJoin();
            if (line.get("nowait") == "true") continue;
            federation->wait(ms);
            federation->rest();
            std::cout << Line::of("quiet").text() << std::flush;
        } catch (const std::invalid_argument &e) {
            throw std::runtime_error(std::string(e.what()) + ", in the line " + text);
        }
}

std::wstring widen(const std::string &text) {
    if (std::any_of(text.begin(), text.end(), [](char c) { return c & 0x80; }))
        throw std::runtime_error("RTIs differ on text that is not ASCII, such as " + text);
    return std::wstring(text.begin(), text.end());
}

} // namespace

int main(int argc, char **argv) {
    char *end = nullptr;
    double silence = argc == 4 ? std::strtod(argv[3], &end) : 0;
    if (argc != 3 && !(argc == 4 && !*end && silence > 0)) {
        std::cerr << usage;
        return 2;
    }
    try {
        serve(Options{widen(argv[1]), widen(argv[2]), silence});
        return 0;
    } catch (const Exception &e) {
        std::cerr << "adapter: " << narrow(e.what()) << "\n";
    } catch (const std::exception &e) {
        std::cerr << "adapter: " << e.what() << "\n";
    }
    return 2;
}

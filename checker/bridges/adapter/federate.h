// One federate: lines in, services of IEEE 1516.1-2010 out, and the reverse for callbacks.
#ifndef WARPCHECK_FEDERATE_H
#define WARPCHECK_FEDERATE_H

#include <RTI/NullFederateAmbassador.h>
#include <RTI/RTI1516.h>
#include <RTI/time/HLAfloat64Interval.h>
#include <RTI/time/HLAfloat64Time.h>

#include <map>
#include <memory>
#include <typeinfo>

#include "line.h"

using namespace rti1516e;

const int federateCount = 5;                 // A to E
const int receiverSets = 1 << federateCount; // the FOM has a class for each

// What the federates of one federation execution share.
struct Execution {
    std::wstring name;
    std::map<std::string, MessageRetractionHandle> handles; // by message id
    std::map<MessageRetractionHandle, std::string> ids;
    std::string callbacks; // lines not printed yet
};

inline int federateNumber(const std::string &json) {
    for (int i = 0; i < federateCount; i++)
        if (json == quote(std::string(1, static_cast<char>('A' + i)))) return i;
    throw std::invalid_argument("federates are named A to E, not " + json);
}

inline std::string narrow(const std::wstring &wide) {
    std::string text;
    for (wchar_t c : wide) text += c >= ' ' && c <= '~' ? static_cast<char>(c) : '?';
    return text;
}

// The name of an exception's class, which the API has no call for: it is cut out of
// N8rti1516e18InvalidLogicalTimeE, or of class rti1516e::InvalidLogicalTime.
inline std::string exceptionName(const Exception &e) {
    std::string name = typeid(e).name();
    if (name.back() == 'E') name.pop_back();
    return name.substr(name.find_last_of("0123456789: ") + 1);
}

// Nor has the API an exception for a missing service, so RTIs say so in words.
inline bool unsupported(const Exception &e) {
    std::string what = lower(narrow(e.what()));
    for (const char *words : {"not implemented", "not yet implemented", "unimplemented", "not supported", "not yet supported", "unsupported"})
        if (what.find(words) != std::string::npos) return dynamic_cast<const RTIinternalError *>(&e) != nullptr;
    return false;
}

class Federate : public NullFederateAmbassador {
public:
    std::unique_ptr<RTIambassador> rti;
    bool joined = false;
    bool listed = true; // no listFederationExecutions is unanswered

    Federate(Execution &execution, int index, const std::wstring &settings)
        : rti(RTIambassadorFactory().createRTIambassador().release()), execution(execution), index(index) {
        rti->connect(*this, HLA_EVOKED, settings);
    }
    ~Federate() noexcept {}

    // Makes the call, and turns it into its echo.
    void call(Line &line) {
        try {
            service(line.erase("error"));
        } catch (const Exception &e) {
            line.set("error", quote(unsupported(e) ? "unsupported" : exceptionName(e)));
        }
    }

    void resign() {
        rti->resignFederationExecution(NO_ACTION);
        joined = false;
    }

private:
    Execution &execution;
    const int index;
    InteractionClassHandle classes[receiverSets];
    ParameterHandle idParameters[receiverSets];

    static HLAfloat64Time time(const Line &line) {
        HLAfloat64Time t;
        if (line.real("time") == HUGE_VAL) t.setFinal();
        else t.setTime(line.real("time"));
        return t;
    }

    static HLAfloat64Interval lookahead(const Line &line) { return HLAfloat64Interval(line.real("lookahead")); }

    static std::string json(const LogicalTime &t) { return number(t.isFinal() ? HUGE_VAL : HLAfloat64Time(t).getTime()); }

    void service(Line &line) {
        const std::string op = lower(line.need("op"));
        auto is = [&](const char *name) { return op == quote(lower(name)); };
        HLAfloat64Time t;
        HLAfloat64Interval interval;
        if (is("send")) send(line);
        else if (is("timeAdvanceRequest") || is("TAR")) rti->timeAdvanceRequest(time(line));
        else if (is("timeAdvanceRequestAvailable") || is("TARA")) rti->timeAdvanceRequestAvailable(time(line));
        else if (is("nextMessageRequest") || is("nextEventRequest") || is("NMR")) rti->nextMessageRequest(time(line));
        else if (is("nextMessageRequestAvailable") || is("nextEventRequestAvailable") || is("NMRA")) rti->nextMessageRequestAvailable(time(line));
        else if (is("flushQueueRequest") || is("FQR")) rti->flushQueueRequest(time(line));
        else if (is("join")) join();
        else if (is("resign")) resign();
        else if (is("enableTimeRegulation")) rti->enableTimeRegulation(lookahead(line));
        else if (is("disableTimeRegulation")) rti->disableTimeRegulation();
        else if (is("enableTimeConstrained")) rti->enableTimeConstrained();
        else if (is("disableTimeConstrained")) rti->disableTimeConstrained();
        else if (is("enableAsynchronousDelivery")) rti->enableAsynchronousDelivery();
        else if (is("disableAsynchronousDelivery")) rti->disableAsynchronousDelivery();
        else if (is("modifyLookahead")) rti->modifyLookahead(lookahead(line));
        else if (is("retract")) rti->retract(execution.handles[line.need("id")]); // invalid, if the send gave none
        else if (is("queryGALT") || is("queryLBTS")) line.set("time", rti->queryGALT(t) ? json(t) : "null");
        else if (is("queryLITS") || is("queryMinNextEventTime")) line.set("time", rti->queryLITS(t) ? json(t) : "null");
        else if (is("queryLogicalTime") || is("queryFederateTime")) {
            rti->queryLogicalTime(t);
            line.set("time", json(t));
        } else if (is("queryLookahead")) {
            rti->queryLookahead(interval);
            line.set("lookahead", number(interval.getInterval()));
        } else throw std::invalid_argument(line.get("op") + " is not a call");
    }

    void join() {
        rti->joinFederationExecution(L"warpcheck", execution.name);
        joined = true;
        try {
            for (int set = 0; set < receiverSets; set++) {
                std::wstring name = L"HLAinteractionRoot.Message.To";
                for (int i = 0; i < federateCount; i++)
                    if (set >> i & 1) name += static_cast<wchar_t>(L'A' + i);
                classes[set] = rti->getInteractionClassHandle(name);
                idParameters[set] = rti->getParameterHandle(classes[set], L"id");
                if (set >> index & 1) rti->subscribeInteractionClass(classes[set]);
                else rti->publishInteractionClass(classes[set]);
            }
        } catch (const Exception &e) { // no refusal of the join, which has happened
            throw std::runtime_error("cannot publish and subscribe; is the FOM the adapter's fom.xml? " + narrow(e.what()));
        }
    }

    // Without "to", the message goes to everybody.
    void send(const Line &line) {
        int set = receiverSets - 1;
        if (line.has("to")) {
            set = 0;
            for (const std::string &name : split(line.get("to"), '[', ']')) set |= 1 << federateNumber(name);
        }
        set &= ~(1 << index); // nobody receives their own
        const std::string id = line.need("id");
        ParameterHandleValueMap values; // not the tag: OpenRTI drops an interaction that has no parameter
        values[idParameters[set]] = VariableLengthData(id.data(), id.size());
        if (!line.has("time")) return rti->sendInteraction(classes[set], values, VariableLengthData());
        MessageRetractionHandle handle = rti->sendInteraction(classes[set], values, VariableLengthData(), time(line));
        execution.handles[id] = handle;
        execution.ids[handle] = id;
    }

    Line callback(const char *op) const { return Line::of(op).set("fed", quote(std::string(1, static_cast<char>('A' + index)))); }

    void print(const Line &line) { execution.callbacks += line.text(); }

    static std::string id(const ParameterHandleValueMap &values) {
        if (values.empty()) return quote("no id");
        const VariableLengthData &bytes = values.begin()->second;
        return std::string(static_cast<const char *>(bytes.data()), bytes.size());
    }

    void timeRegulationEnabled(const LogicalTime &t) noexcept override { print(callback("timeRegulationEnabled").set("time", json(t))); }
    void timeConstrainedEnabled(const LogicalTime &t) noexcept override { print(callback("timeConstrainedEnabled").set("time", json(t))); }
    void timeAdvanceGrant(const LogicalTime &t) noexcept override { print(callback("timeAdvanceGrant").set("time", json(t))); }

    void receiveInteraction(InteractionClassHandle, const ParameterHandleValueMap &values, const VariableLengthData &, OrderType,
                            TransportationType, SupplementalReceiveInfo) noexcept override {
        print(callback("receive").set("id", id(values)).set("order", quote("receive")));
    }

    void receiveInteraction(InteractionClassHandle, const ParameterHandleValueMap &values, const VariableLengthData &, OrderType,
                            TransportationType, const LogicalTime &t, OrderType order, SupplementalReceiveInfo) noexcept override {
        print(callback("receive").set("id", id(values)).set("time", json(t)).set("order", quote(order == TIMESTAMP ? "timestamp" : "receive")));
    }

    void receiveInteraction(InteractionClassHandle type, const ParameterHandleValueMap &values, const VariableLengthData &tag,
                            OrderType sent, TransportationType transport, const LogicalTime &t, OrderType order,
                            MessageRetractionHandle handle, SupplementalReceiveInfo info) noexcept override {
        execution.ids[handle] = id(values);
        receiveInteraction(type, values, tag, sent, transport, t, order, info);
    }

    void requestRetraction(MessageRetractionHandle handle) noexcept override {
        print(callback("requestRetraction").set("id", execution.ids.count(handle) ? execution.ids[handle] : quote("unknown handle")));
    }

    void reportFederationExecutions(const FederationExecutionInformationVector &) noexcept override { listed = true; }

    // Silence from here on would pass for a fault of time management.
    void connectionLost(const std::wstring &why) noexcept override {
        std::fprintf(stderr, "adapter: the connection to the RTI is lost: %s\n", narrow(why).c_str());
        std::_Exit(2);
    }
};

#endif

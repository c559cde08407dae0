// ns3::HosimHandoverAlgorithm: hosim's policies inside ns-3. ns-3 makes an algorithm for each cell,
// and all share one Bridge, since a policy is the whole network's. doc/ns3.md is the manual.
// This file links to ns-3, which is under the GNU GPL, version 2 only.
extern "C" {
#include "traces/study/ns3.h"
}

#include <ns3/boolean.h>
#include <ns3/double.h>
#include <ns3/lte-enb-net-device.h>
#include <ns3/lte-enb-phy.h>
#include <ns3/lte-enb-rrc.h>
#include <ns3/lte-handover-algorithm.h>
#include <ns3/lte-spectrum-signal-parameters.h>
#include <ns3/lte-spectrum-value-helper.h>
#include <ns3/lte-ue-net-device.h>
#include <ns3/lte-ue-phy.h>
#include <ns3/lte-ue-rrc.h>
#include <ns3/mobility-model.h>
#include <ns3/node-list.h>
#include <ns3/node.h>
#include <ns3/rng-seed-manager.h>
#include <ns3/simulator.h>
#include <ns3/string.h>
#include <ns3/uinteger.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <set>

namespace ns3
{
namespace
{

// ns-3's RSSI counts 2 of a resource block's 12 subcarriers.
const double RSRQ_BIAS_DB = 10 * std::log10(6);

struct Choice {
    std::string policy, script, overrides, plugins, trace;

    auto all() const
    {
        return std::tie(policy, script, overrides, plugins, trace);
    }
};

// A text's words as a C list. Double quotes keep one together.
struct Words {
    std::list<std::string> texts;
    std::vector<const char *> list;

    explicit Words(const std::string &text)
    {
        std::istringstream stream(text);

        for (std::string word; stream >> std::quoted(word);)
            list.push_back(texts.emplace_back(word).c_str());
        list.push_back(nullptr);
    }
};

[[noreturn]] void quit(int status, const std::string &message)
{
    std::cerr << "hosim: " << message << '\n';
    std::exit(status);
}

template <class Value> auto attribute(Ptr<const Object> object, const char *name)
{
    Value value;

    object->GetAttribute(name, value);
    return value.Get();
}

// In the order of their ids.
template <class Device, class Id> auto all_devices(Id (Device::*id)() const, const char *ids)
{
    std::vector<Ptr<Device>> found;

    for (auto node = NodeList::Begin(); node != NodeList::End(); ++node)
        for (unsigned i = 0; i < (*node)->GetNDevices(); i++)
            if (auto device = DynamicCast<Device>((*node)->GetDevice(i)))
                found.push_back(device);
    std::sort(found.begin(), found.end(), [&](auto a, auto b) { return (*a.*id)() < (*b.*id)(); });
    for (size_t i = 0; i < found.size(); i++)
        if ((*found[i].*id)() != i + 1 || found[i]->GetCcMap().size() > 1)
            quit(2, std::string(ids) + " must count from 1, as they do with one LteHelper and no "
                                       "carrier aggregation");
    if (found.empty())
        quit(2, "the program has no LTE UE");
    return found;
}

ho_ns3_cell describe(Ptr<LteEnbNetDevice> cell)
{
    Vector at = cell->GetNode()->GetObject<MobilityModel>()->GetPosition();
    DoubleValue from_east_deg(NAN);

    cell->GetPhy()->GetDownlinkSpectrumPhy()->GetAntenna()->GetAttributeFailSafe("Orientation",
                                                                                 from_east_deg);
    return { at.x,
             at.y,
             at.z,
             std::fmod(450 - from_east_deg.Get(), 360),
             cell->GetPhy()->GetTxPower(),
             LteSpectrumValueHelper::GetCarrierFrequency(cell->GetDlEarfcn()) / 1e6,
             cell->GetDlBandwidth() };
}

// Without those that the trace holds in their own right.
std::string arguments()
{
    std::ifstream file("/proc/self/cmdline");
    std::string word, all = "--RngSeed=" + std::to_string(RngSeedManager::GetSeed());

    for (std::getline(file, word, '\0'); std::getline(file, word, '\0');)
        if (word.rfind("--Rng", 0) && word.rfind("--ns3::HosimHandoverAlgorithm::", 0))
            all += " " + word;
    return all;
}

bool are_linked(Ptr<Node> a, Ptr<Node> b)
{
    for (unsigned i = 0; i < a->GetNDevices(); i++)
        if (auto link = a->GetDevice(i)->IsPointToPoint() ? a->GetDevice(i)->GetChannel() : nullptr)
            if (link->GetDevice(0)->GetNode() == b || link->GetDevice(1)->GetNode() == b)
                return true;
    return false;
}

class Bridge
{
  public:
    // The first call makes it, and Simulator::Destroy ends it.
    static Bridge &shared(const Choice &choice)
    {
        static std::unique_ptr<Bridge> bridge;

        if (!bridge) {
            bridge = std::make_unique<Bridge>(choice);
            Simulator::ScheduleDestroy(+[] {
                bridge->close(true);
                bridge.reset();
            });
        }
        if (bridge->choice.all() != choice.all())
            quit(2, "every cell's HosimHandoverAlgorithm must have the same attributes");
        return *bridge;
    }

    explicit Bridge(const Choice &chosen) : choice(chosen)
    {
        std::vector<ho_ns3_cell> facts;
        std::string program = std::filesystem::canonical("/proc/self/exe"), words = arguments();
        Ptr<LteUePhy> phy = ues[0]->GetPhy();
        bool links_fail = attribute<BooleanValue>(phy, "EnableRlfDetection");

        std::transform(cells.begin(), cells.end(), std::back_inserter(facts), describe);
        open({ "ns-3", program.c_str(), words.c_str(), int64_t(RngSeedManager::GetRun()),
               facts.data(), int(cells.size()), int(ues.size()),
               attribute<TimeValue>(phy, "UeMeasurementsFilterPeriod").GetSeconds() * 1e3,
               int(attribute<UintegerValue>(cells[0]->GetRrc(), "RsrpFilterCoefficient")),
               int(attribute<UintegerValue>(cells[0]->GetRrc(), "RsrqFilterCoefficient")),
               phy->GetNoiseFigure(), links_fail ? attribute<DoubleValue>(phy, "Qout") : -INFINITY,
               RSRQ_BIAS_DB, this, locate, hand_over, say });
        for (auto cell : cells)
            watch(cell);
        for (auto ue : ues)
            watch(ue);
        tick();
    }

    // A program that exits before Simulator::Destroy leaves an interrupted run.
    ~Bridge()
    {
        ho_ns3_error error;

        closing = true;
        if (bridge)
            ho_ns3_close(bridge, 0, false, &error);
    }

    bool trigger(int number, ho_lte_trigger &trigger) const
    {
        return ho_ns3_trigger(bridge, number, &trigger);
    }

    void report(const LteHandoverManagementSapUser *user, uint16_t rnti, int trigger,
                const LteRrcSap::MeasResults &results)
    {
        Ptr<LteEnbNetDevice> cell = cell_of_user.at(user);
        ho_lte_report report = { int(cell->GetRrc()->GetUeManager(rnti)->GetImsi()),
                                 trigger,
                                 1,
                                 { { cell->GetCellId(), results.measResultPCell.rsrpResult,
                                     results.measResultPCell.rsrqResult } } };

        for (auto &other : results.measResultListEutra)
            report.cells[report.count++] = { other.physCellId, other.rsrpResult, other.rsrqResult };
        require(ho_ns3_report(bridge, now(), &report));
    }

  private:
    Choice choice;
    std::vector<Ptr<LteEnbNetDevice>> cells = all_devices(&LteEnbNetDevice::GetCellId, "cell ids");
    std::vector<Ptr<LteUeNetDevice>> ues = all_devices(&LteUeNetDevice::GetImsi, "IMSIs");
    std::vector<Ptr<MobilityModel>> mobilities; // the UEs', which outlast their nodes
    std::map<const LteHandoverManagementSapUser *, Ptr<LteEnbNetDevice>> cell_of_user;
    std::set<Ptr<SpectrumChannel>> channels;
    ho_ns3 *bridge = nullptr;
    bool closing = false; // by then ns-3 has disposed of the devices

    static int64_t now()
    {
        return Simulator::Now().GetNanoSeconds();
    }

    void open(const ho_ns3_simulator &simulator)
    {
        auto given = [](const std::string &text) { return text.empty() ? nullptr : text.c_str(); };
        Words overrides(choice.overrides), plugins(choice.plugins);
        ho_ns3_options options = { given(choice.policy), given(choice.script),
                                   overrides.list.data(), plugins.list.data(),
                                   given(choice.trace) };
        ho_ns3_error error;

        bridge = ho_ns3_open(&options, &simulator, &error);
        if (!bridge)
            quit(error.status, error.message);
    }

    void close(bool complete)
    {
        ho_ns3_error error;

        closing = true;
        if (!ho_ns3_close(std::exchange(bridge, nullptr), now(), complete, &error))
            quit(error.status, error.message);
    }

    void require(bool sound)
    {
        if (!sound)
            close(false);
    }

    void tick()
    {
        require(ho_ns3_advance(bridge, now()));
        Simulator::Schedule(MilliSeconds(1), &Bridge::tick, this);
    }

    void tell(uint64_t imsi, ho_ns3_news news, int cell)
    {
        require(ho_ns3_tell(bridge, now(), int(imsi), news, cell));
    }

    template <class... Arguments, class Listener>
    static void listen(Ptr<Object> object, const char *source, Listener listener)
    {
        if (!object->TraceConnectWithoutContext(source, Callback<void, Arguments...>(listener)))
            quit(1, std::string("this ns-3 has no trace source ") + source);
    }

    void relay(Ptr<Object> rrc, const char *source, ho_ns3_news news)
    {
        listen<uint64_t, uint16_t, uint16_t>(
            rrc, source, [=](uint64_t imsi, uint16_t cell, uint16_t) { tell(imsi, news, cell); });
    }

    void watch(Ptr<UeManager> context)
    {
        using State = UeManager::State;

        listen<uint64_t, uint16_t, uint16_t, State, State>(
            context, "StateTransition", [=](uint64_t imsi, int, int, State from, State to) {
                if (to == State::HANDOVER_PREPARATION)
                    tell(imsi, HO_NS3_PREPARING, 0);
                if (from == State::HANDOVER_PREPARATION && to == State::CONNECTED_NORMALLY)
                    tell(imsi, HO_NS3_REJECTED, 0);
            });
    }

    void watch(Ptr<LteEnbNetDevice> cell)
    {
        LteEnbRrc *rrc = PeekPointer(cell->GetRrc());
        Ptr<SpectrumChannel> channel = cell->GetPhy()->GetDownlinkSpectrumPhy()->GetChannel();

        cell_of_user[rrc->GetLteHandoverManagementSapUser()] = cell;
        listen<uint16_t, uint16_t>(rrc, "NewUeContext",
                                   [=](int, uint16_t rnti) { watch(rrc->GetUeManager(rnti)); });
        relay(rrc, "HandoverEndOk", HO_NS3_COMPLETED);
        if (channels.insert(channel).second)
            listen<Ptr<SpectrumSignalParameters>>(channel, "TxSigParams", [=](auto signal) {
                if (auto data = DynamicCast<LteSpectrumSignalParametersDataFrame>(signal))
                    ho_ns3_airtime(bridge, data->cellId,
                                   std::count_if(data->psd->ConstValuesBegin(),
                                                 data->psd->ConstValuesEnd(),
                                                 [](double power) { return power > 0; }));
            });
    }

    void watch(Ptr<LteUeNetDevice> ue)
    {
        using State = LteUeRrc::State;
        Ptr<LteUeRrc> rrc = ue->GetRrc();
        int id = int(ue->GetImsi());

        mobilities.push_back(ue->GetNode()->GetObject<MobilityModel>());
        relay(rrc, "ConnectionEstablished", HO_NS3_CONNECTED);
        relay(rrc, "HandoverEndError", HO_NS3_ACCESS_FAILED);
        listen<uint64_t, uint16_t, uint16_t, uint16_t>(
            rrc, "HandoverStart",
            [=](uint64_t, int, int, int target) { tell(id, HO_NS3_COMMANDED, target); });
        listen<uint64_t, uint16_t, uint16_t, State, State>(
            rrc, "StateTransition", [=](uint64_t, int, int, State, State to) {
                if (to == State::CONNECTED_PHY_PROBLEM || to == State::IDLE_START)
                    tell(id, to == State::IDLE_START ? HO_NS3_RELEASED : HO_NS3_LINK_FAILED, 0);
            });
        listen<uint16_t, uint16_t, double, double, bool, uint8_t>(
            ue->GetPhy(), "ReportUeMeasurements",
            [=](int, int cell, double rsrp_dbm, double rsrq_db, bool, int) {
                ho_ns3_measure(bridge, id, cell, rsrp_dbm, rsrq_db);
            });
        listen<uint16_t, uint16_t, double, double, uint8_t>(
            ue->GetPhy(), "ReportCurrentCellRsrpSinr",
            [=](int cell, int, double rsrp_w, double sinr, int) {
                ho_ns3_link(bridge, id, cell, 10 * std::log10(rsrp_w) + 30, 10 * std::log10(sinr));
            });
    }

    static ho_ns3_place locate(void *self, int ue)
    {
        auto mobility = ((Bridge *)self)->mobilities[ue - 1];
        Vector at = mobility->GetPosition(), velocity = mobility->GetVelocity();

        return { { at.x, at.y, at.z }, { velocity.x, velocity.y, velocity.z } };
    }

    // ns-3 itself would crash on a target without X2.
    static const char *hand_over(void *self, int ue, int target)
    {
        Bridge &bridge = *(Bridge *)self;

        if (bridge.closing)
            return "no_cell";

        Ptr<LteUeRrc> own = bridge.ues[ue - 1]->GetRrc();
        Ptr<LteEnbNetDevice> source = bridge.cells[own->GetCellId() - 1];
        Ptr<LteEnbRrc> rrc = source->GetRrc();

        if (!are_linked(source->GetNode(), bridge.cells[target - 1]->GetNode()))
            return "no_x2";
        if (!rrc->HasUeManager(own->GetRnti()) ||
            rrc->GetUeManager(own->GetRnti())->GetState() != UeManager::CONNECTED_NORMALLY)
            return "busy";
        rrc->SendHandoverRequest(own->GetRnti(), target);
        return nullptr;
    }

    static void say(void *, const char *text, bool is_note)
    {
        (is_note ? std::cerr << "hosim: note: " : std::cout) << text << '\n';
    }
};

LteRrcSap::ReportConfigEutra to_ns3(const ho_lte_trigger &trigger)
{
    using Config = LteRrcSap::ReportConfigEutra;
    using Threshold = LteRrcSap::ThresholdEutra;
    auto unit = trigger.on_rsrq ? Threshold::THRESHOLD_RSRQ : Threshold::THRESHOLD_RSRP;
    Config config;

    config.eventId = decltype(config.eventId)(Config::EVENT_A1 + trigger.event - 1);
    config.triggerQuantity = trigger.on_rsrq ? Config::RSRQ : Config::RSRP;
    config.threshold1 = { unit, uint8_t(trigger.threshold1) };
    config.threshold2 = { unit, uint8_t(trigger.threshold2) };
    config.a3Offset = int8_t(trigger.a3_offset);
    config.hysteresis = trigger.hysteresis;
    config.timeToTrigger = trigger.ttt_ms;
    config.reportInterval = decltype(config.reportInterval)(trigger.interval);
    config.maxReportCells = HO_LTE_MOST_CELLS;
    return config;
}

} // namespace

class HosimHandoverAlgorithm : public LteHandoverAlgorithm, Choice
{
  public:
    static TypeId GetTypeId()
    {
        using Self = HosimHandoverAlgorithm;
        static TypeId id = [] {
            const std::tuple<const char *, std::string Self::*, const char *> texts[] = {
                { "Policy", &Self::policy, "The policy's name; if empty, the script's, or a3" },
                { "Overrides", &Self::overrides, "NAME=VALUE, with spaces between them" },
                { "Script", &Self::script, "A Lua scenario that has only a policy" },
                { "Plugins", &Self::plugins, "Plugin files, with spaces between them" },
                { "Trace", &Self::trace, "The hosim trace to add the run to" },
            };
            TypeId made = TypeId("ns3::HosimHandoverAlgorithm")
                              .SetParent<LteHandoverAlgorithm>()
                              .SetGroupName("Lte")
                              .AddConstructor<Self>();

            for (auto [name, member, help] : texts)
                made.AddAttribute(name, help, StringValue(), MakeStringAccessor(member),
                                  MakeStringChecker());
            return made;
        }();

        return id;
    }

    void SetLteHandoverManagementSapUser(LteHandoverManagementSapUser *given) override
    {
        user = given;
    }

    LteHandoverManagementSapProvider *GetLteHandoverManagementSapProvider() override
    {
        return &provider;
    }

    void DoReportUeMeas(uint16_t rnti, LteRrcSap::MeasResults results) override
    {
        bridge->report(user, rnti, trigger_numbers.at(results.measId), results);
    }

  private:
    MemberLteHandoverManagementSapProvider<HosimHandoverAlgorithm> provider{ this };
    LteHandoverManagementSapUser *user = nullptr;
    Bridge *bridge = nullptr;
    std::map<uint8_t, int> trigger_numbers; // by measurement id

    // This comes as the cell is installed, when the rest of the network is still to be made.
    void DoInitialize() override
    {
        Simulator::ScheduleNow(&HosimHandoverAlgorithm::start, this);
        LteHandoverAlgorithm::DoInitialize();
    }

    void start()
    {
        ho_lte_trigger trigger;

        bridge = &Bridge::shared(*this);
        for (int number = 1; bridge->trigger(number, trigger); number++)
            for (uint8_t id : user->AddUeMeasReportConfigForHandover(to_ns3(trigger)))
                trigger_numbers[id] = number;
    }
};

NS_OBJECT_ENSURE_REGISTERED(HosimHandoverAlgorithm);

} // namespace ns3

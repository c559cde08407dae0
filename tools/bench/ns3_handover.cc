// The workloads of scenarios/bench on ns-3, tuned for speed: its quickest scheduler and AMC model,
// ideal RRC, no error models, rare CQI and sounding, and no traces. Prints the CPU seconds that
// each simulated second costs once all UEs are attached and traffic flows.
// Usage: ns3_handover SITES UES SECONDS [saturated]. A saturated run has larger packets, and block
// errors. Usage: ns3_handover SITES UES SECONDS, with 0 sites for two cells on a line.
#include "tools/bench/cpu.h"

#include <ns3/applications-module.h>
#include <ns3/core-module.h>
#include <ns3/internet-module.h>
#include <ns3/lte-module.h>
#include <ns3/mobility-module.h>
#include <ns3/point-to-point-module.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

using namespace ns3;

static const double ISD_M = 500, SPEED_MPS = 20, TRAFFIC_FROM_S = 0.3, TIMED_FROM_S = 0.4;

struct Network {
    Ptr<LteHelper> lte = CreateObject<LteHelper>();
    Ptr<PointToPointEpcHelper> core = CreateObject<PointToPointEpcHelper>();
    NodeContainer cells, ues;
    NetDeviceContainer cell_devices;

    void add_cell(Vector at)
    {
        auto node = CreateObject<Node>();
        auto place = CreateObject<ConstantPositionMobilityModel>();

        place->SetPosition(at);
        node->AggregateObject(place);
        cells.Add(node);
        cell_devices.Add(lte->InstallEnbDevice(node));
    }
};

static void tune(bool errors)
{
    Simulator::SetScheduler(ObjectFactory("ns3::PriorityQueueScheduler"));
    Config::SetDefault("ns3::LteAmc::AmcModel", StringValue("PiroEW2010"));
    Config::SetDefault("ns3::LteHelper::UseIdealRrc", BooleanValue(true));
    Config::SetDefault("ns3::LteHelper::AnrEnabled", BooleanValue(false));
    Config::SetDefault("ns3::LteEnbPhy::TxPower", DoubleValue(46));
    Config::SetDefault("ns3::LteEnbRrc::SrsPeriodicity", UintegerValue(320));
    Config::SetDefault("ns3::LteSpectrumPhy::CtrlErrorModelEnabled", BooleanValue(errors));
    Config::SetDefault("ns3::LteSpectrumPhy::DataErrorModelEnabled", BooleanValue(errors));
    Config::SetDefault("ns3::LteUePhy::DownlinkCqiPeriodicity", StringValue("80ms"));
    Config::SetDefault("ns3::LteUePhy::EnableRlfDetection", BooleanValue(false));
    Config::SetDefault("ns3::LteUePhy::EnableUplinkPowerControl", BooleanValue(false));
}

static void build_line(Network &network)
{
    auto drive = CreateObject<ConstantVelocityMobilityModel>();

    network.lte->SetPathlossModelType(FriisPropagationLossModel::GetTypeId());
    network.add_cell({ 0, 0, 0 });
    network.add_cell({ 1000, 0, 0 });
    drive->SetPosition({ 500, 0, 0 });
    drive->SetVelocity({ SPEED_MPS, 0, 0 });
    network.ues.Get(0)->AggregateObject(drive);
}

static std::vector<Vector> hexagonal_sites(int count)
{
    std::vector<Vector> sites;

    for (int a = -8; a <= 8; a++)
        for (int b = -8; b <= 8; b++)
            sites.emplace_back(ISD_M * (a + b / 2.0), ISD_M * b * std::sqrt(0.75), 30);
    std::stable_sort(sites.begin(), sites.end(), [](auto &p, auto &q) {
        return std::lround(std::hypot(p.x, p.y)) < std::lround(std::hypot(q.x, q.y));
    });
    sites.resize(count);
    return sites;
}

static void build_grid(Network &network, int site_count)
{
    auto uniform = CreateObject<UniformRandomVariable>();
    double east_m = ISD_M / 2, north_m = ISD_M / 2;

    network.lte->SetPathlossModelType(LogDistancePropagationLossModel::GetTypeId());
    network.lte->SetPathlossModelAttribute("Exponent", DoubleValue(3.76));
    network.lte->SetPathlossModelAttribute("ReferenceLoss", DoubleValue(15.3));
    network.lte->SetEnbAntennaModelType("ns3::ParabolicAntennaModel");
    network.lte->SetEnbAntennaModelAttribute("Beamwidth", DoubleValue(70));
    network.lte->SetEnbAntennaModelAttribute("MaxAttenuation", DoubleValue(20));
    for (auto &site : hexagonal_sites(site_count)) {
        east_m = std::max(east_m, site.x);
        north_m = std::max(north_m, site.y);
        for (double from_east_deg : { 30, 150, -90 }) {
            network.lte->SetEnbAntennaModelAttribute("Orientation", DoubleValue(from_east_deg));
            network.add_cell(site);
        }
    }
    for (auto ue = network.ues.Begin(); ue != network.ues.End(); ++ue) {
        auto walk = CreateObjectWithAttributes<RandomDirection2dMobilityModel>(
            "Bounds", RectangleValue(Rectangle(-east_m, east_m, -north_m, north_m)), "Speed",
            StringValue("ns3::ConstantRandomVariable[Constant=" + std::to_string(SPEED_MPS) + "]"),
            "Pause", StringValue("ns3::ConstantRandomVariable[Constant=0]"));

        walk->SetPosition(
            { uniform->GetValue(-east_m, east_m), uniform->GetValue(-north_m, north_m), 1.5 });
        (*ue)->AggregateObject(walk);
    }
}

// The senders sit on the gateway itself, which is the cheapest arrangement.
static void connect(Network &network, bool to_first_cell, int bytes, int interval_us)
{
    NetDeviceContainer devices = network.lte->InstallUeDevice(network.ues);
    InternetStackHelper internet;

    internet.SetIpv6StackInstall(false);
    internet.Install(network.ues);

    Ipv4InterfaceContainer addresses = network.core->AssignUeIpv4Address(devices);

    if (to_first_cell)
        network.lte->Attach(devices, network.cell_devices.Get(0));
    else
        network.lte->Attach(devices);
    network.lte->AddX2Interface(network.cells);
    for (unsigned i = 0; i < network.ues.GetN(); i++) {
        PacketSinkHelper sink("ns3::UdpSocketFactory",
                              InetSocketAddress(Ipv4Address::GetAny(), 5000));
        UdpClientHelper source(addresses.GetAddress(i), 5000);

        sink.Install(network.ues.Get(i));
        source.SetAttribute("PacketSize", UintegerValue(bytes));
        source.SetAttribute("Interval", TimeValue(MicroSeconds(interval_us)));
        source.SetAttribute("MaxPackets", UintegerValue(~0U));
        source.Install(network.core->GetPgwNode())
            .Start(Seconds(TRAFFIC_FROM_S) + MicroSeconds(interval_us * i / network.ues.GetN()));
    }
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5)
        return 2;

    bool saturated = argc == 5;

    tune(saturated);

    int sites = std::stoi(argv[1]);
    double timed_s = std::stod(argv[3]), start_s = 0;
    Network network;

    network.lte->SetEpcHelper(network.core);
    network.lte->SetSchedulerType("ns3::RrFfMacScheduler");
    network.lte->SetHandoverAlgorithmType("ns3::A3RsrpHandoverAlgorithm");
    network.lte->SetHandoverAlgorithmAttribute("Hysteresis", DoubleValue(3));
    network.lte->SetHandoverAlgorithmAttribute("TimeToTrigger", TimeValue(MilliSeconds(256)));
    network.ues.Create(std::stoi(argv[2]));
    if (sites)
        build_grid(network, sites);
    else
        build_line(network);
    connect(network, !sites, saturated ? 1400 : 100, saturated ? 2000 : 20000);
    Simulator::Schedule(Seconds(TIMED_FROM_S), [&] { start_s = cpu_seconds(); });
    Simulator::Stop(Seconds(TIMED_FROM_S + timed_s));
    Simulator::Run();
    printf("%.6g\n", (cpu_seconds() - start_s) / timed_s);
    Simulator::Destroy();
}

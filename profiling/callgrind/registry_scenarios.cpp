#include "profiling/callgrind/scenario.h"
#include "profiling/harness/suite.h"
#include "server/registry/registry.h"

namespace sotto::bench {
namespace {

constexpr const char* RegistryTrouble = "The registry refused a change. Run the server's tests.";

/// A registry whose clients come and go, each with one device.
class Population {
public:
    Population(const crypto::Provider& provider, int size) : m_provider(&provider) {
        for (int i = 0; i < size; ++i)
            add();
    }

    server::Registry& registry() { return m_registry; }

    server::Client newcomer() {
        ++m_joined;
        return {.name =
                    valueOf(server::UserName::from("reporter."_L1 + QString::number(1'000'000 + m_joined))),
                .account = m_provider->randomId<protocol::AccountId>(),
                .number = m_joined,
                .devices = {{.id = 1,
                             .mailbox = m_joined,
                             .key = m_provider->randomId<crypto::Digest>(),
                             .prekeys = {{}}}}};
    }

    /// From all over the vector, since removing its last client would be the cheapest case.
    protocol::AccountId someone() const {
        constexpr std::size_t Stride = 7919;
        return m_registry.clients()[m_joined * Stride % m_registry.clients().size()].account;
    }

    void add() { ensure(m_registry.registerNewClient(newcomer()), RegistryTrouble); }
    void remove() { ensure(m_registry.removeClient(someone()), RegistryTrouble); }

private:
    const crypto::Provider* m_provider;
    server::Registry m_registry;
    qint64 m_joined = 0;
};

void listCached(Population& population) {
    counted([&] { return population.registry().getRegisteredClientsInJson(); });
}

void listAfterChange(Population& population) {
    population.remove();
    population.add();
    listCached(population);
}

void registerOne(Population& population) {
    server::Client client = population.newcomer();
    ensure(counted([&] { return population.registry().registerNewClient(std::move(client)); }),
           RegistryTrouble);
}

void registerInPlaceOfOne(Population& population) {
    population.remove();
    registerOne(population);
}

void removeOne(Population& population) {
    const protocol::AccountId account = population.someone();
    ensure(counted([&] { return population.registry().removeClient(account); }), RegistryTrouble);
    population.add();
}

auto onPopulation(int size, void (*step)(Population&)) {
    return [=](const crypto::Provider& provider) -> Scenario::Step {
        const auto population = std::make_shared<Population>(provider, size);
        population->registry().getRegisteredClientsInJson();
        return [=] { step(*population); };
    };
}

} // namespace

QList<Scenario> registryScenarios() {
    QList<Scenario> scenarios;
    const auto atBothSizes = [&](const QString& name, const QString& title, int earlier,
                                 void (*step)(Population&)) {
        for (const int size : RegistrySizes)
            scenarios.append({u"registry.%1.%2.ir"_s.arg(name).arg(size),
                              u"%1, %2 clients"_s.arg(title, readable(size)), earlier,
                              onPopulation(size, step)});
    };
    atBothSizes(u"list"_s, u"getRegisteredClientsInJson, a cached page of 100"_s, 5559, listCached);
    atBothSizes(u"first_list"_s, u"getRegisteredClientsInJson, the first page of 100 after a change"_s, 5559,
                listAfterChange);
    atBothSizes(u"register"_s, u"registerNewClient"_s, 1534, registerInPlaceOfOne);
    atBothSizes(u"remove"_s, u"removeClient"_s, 1339, removeOne);
    scenarios.append({u"registry.fill.ir"_s,
                      u"registerNewClient from empty, with the growth of vector and indexes"_s, 1534,
                      onPopulation(0, registerOne)});
    return scenarios;
}

} // namespace sotto::bench

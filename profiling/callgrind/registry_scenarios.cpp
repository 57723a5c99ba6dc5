#include "profiling/callgrind/scenario.h"
#include "profiling/harness/suite.h"
#include "server/registry/registry.h"

namespace sotto::bench {
namespace {

constexpr const char* RegistryTrouble = "The registry refused a change. Run the server's tests.";

/// A registry whose clients come and go, each with one device.
class Turnover {
public:
    Turnover(const crypto::Provider& provider, int size) : m_provider(&provider) {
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

void listCached(Turnover& turnover) {
    counted([&] { return turnover.registry().getRegisteredClientsInJson(); });
}

void listAfterChange(Turnover& turnover) {
    turnover.remove();
    turnover.add();
    listCached(turnover);
}

void registerOne(Turnover& turnover) {
    server::Client client = turnover.newcomer();
    ensure(counted([&] { return turnover.registry().registerNewClient(std::move(client)); }),
           RegistryTrouble);
}

void registerInPlaceOfOne(Turnover& turnover) {
    turnover.remove();
    registerOne(turnover);
}

void removeOne(Turnover& turnover) {
    const protocol::AccountId account = turnover.someone();
    ensure(counted([&] { return turnover.registry().removeClient(account); }), RegistryTrouble);
    turnover.add();
}

auto onTurnover(int size, void (*step)(Turnover&)) {
    return [=](const crypto::Provider& provider) -> Scenario::Step {
        const auto turnover = std::make_shared<Turnover>(provider, size);
        turnover->registry().getRegisteredClientsInJson();
        return [=] { step(*turnover); };
    };
}

} // namespace

QList<Scenario> registryScenarios() {
    QList<Scenario> scenarios;
    const auto atBothSizes = [&](const QString& name, const QString& title, int earlier,
                                 void (*step)(Turnover&)) {
        for (const int size : RegistrySizes)
            scenarios.append({u"registry.%1.%2.ir"_s.arg(name).arg(size),
                              u"%1, %2 clients"_s.arg(title, readable(size)), earlier,
                              onTurnover(size, step)});
    };
    atBothSizes(u"list"_s, u"getRegisteredClientsInJson, a cached page of 100"_s, 5559, listCached);
    atBothSizes(u"first_list"_s, u"getRegisteredClientsInJson, the first page of 100 after a change"_s, 5559,
                listAfterChange);
    atBothSizes(u"register"_s, u"registerNewClient"_s, 1534, registerInPlaceOfOne);
    atBothSizes(u"remove"_s, u"removeClient"_s, 1339, removeOne);
    scenarios.append({u"registry.fill.ir"_s,
                      u"registerNewClient from empty, with the growth of vector and indexes"_s, 1534,
                      onTurnover(0, registerOne)});
    return scenarios;
}

} // namespace sotto::bench

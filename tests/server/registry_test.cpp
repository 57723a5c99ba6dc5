#include "server/registry/registry.h"

#include <QJsonDocument>
#include <QRandomGenerator>
#include <QTest>

namespace sotto::server {
namespace {

Client numberedClient(int number) {
    Client client{UserName::from(u"user%1"_s.arg(number)).value_or(UserName()), {}, number, 1, {{1}, {2}}};
    qToBigEndian(number, client.account.bytes.data());
    for (Device& device : client.devices) {
        device.key = {client.account.bytes};
        device.key.bytes.back() = static_cast<std::uint8_t>(device.id);
    }
    return client;
}

QJsonObject pageOf(const Registry& registry, std::size_t offset = 0, std::string_view query = {}) {
    return QJsonDocument::fromJson(registry.getRegisteredClientsInJson(offset, query)).object();
}

QStringList namesInAllPages(const Registry& registry, std::string_view query = {}) {
    QStringList names;
    for (qint64 offset = 0; offset >= 0;) {
        const QJsonObject page = pageOf(registry, offset, query);
        for (const auto& user : page["users"_L1].toArray())
            names.append(user.toObject().value("name"_L1).toString());
        offset = page["next"_L1].toInteger(-1);
    }
    names.sort();
    return names;
}

} // namespace

class RegistryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void agreesWithASetThroughRandomChanges() {
        constexpr int Candidates = 700;
        QRandomGenerator random(1);
        Registry registry;
        QSet<int> present;
        for (int step = 0; step < 20'000; ++step) {
            const int number = random.bounded(Candidates);
            if (random.bounded(2) == 0) {
                QCOMPARE(registry.registerNewClient(numberedClient(number)), !present.contains(number));
                present.insert(number);
            } else {
                QCOMPARE(registry.removeClient(numberedClient(number).account), present.remove(number));
            }
        }
        QStringList expected;
        for (int number = 0; number < Candidates; ++number) {
            const Client wanted = numberedClient(number);
            const Client* found = registry.findByName(wanted.name);
            QCOMPARE(found != nullptr ? found->number : -1, present.contains(number) ? number : -1);
            QCOMPARE(registry.findByAccount(wanted.account), found);
            QCOMPARE(registry.findByKey(wanted.devices[1].key), found);
            if (found != nullptr)
                expected.append(wanted.name.toString());
        }
        expected.sort();
        QCOMPARE(namesInAllPages(registry), expected);
    }

    void refusesATakenNameAccountOrKey() {
        Registry registry;
        const Client first = numberedClient(1);
        QVERIFY(registry.registerNewClient(first));
        std::array others{numberedClient(2), numberedClient(3), numberedClient(4)};
        others[0].name = first.name;
        others[1].account = first.account;
        others[2].devices[1].key = first.devices[0].key;
        for (const Client& other : others)
            QVERIFY(!registry.registerNewClient(other));
        QCOMPARE(namesInAllPages(registry), QStringList{u"user1"_s});
    }

    void aCachedPageFollowsEveryChange() {
        Registry registry;
        QVERIFY(pageOf(registry).value("users"_L1).isArray());
        registry.registerNewClient(numberedClient(1));
        const QJsonObject before = pageOf(registry);

        registry.setOnline(numberedClient(1).account, true);
        const QJsonObject online = pageOf(registry);
        QCOMPARE(before["users"_L1][0]["online"_L1], QJsonValue(false));
        QCOMPARE(online["users"_L1][0]["online"_L1], QJsonValue(true));
        QCOMPARE(online["revision"_L1], before["revision"_L1]);

        registry.registerNewClient(numberedClient(2));
        const QJsonObject after = pageOf(registry);
        QCOMPARE(after["users"_L1].toArray().size(), 2);
        QVERIFY(after["revision"_L1] != before["revision"_L1]);
    }

    void aPageHoldsAHundredOfTheLongestNames() {
        Registry registry(std::numeric_limits<std::uint64_t>::max() - 1000);
        for (int number = 0; number < 101; ++number) {
            Client client = numberedClient(number);
            client.name =
                UserName::from(QString::number(number).rightJustified(32, u'x')).value_or(UserName());
            registry.registerNewClient(client);
        }
        const QJsonObject page = pageOf(registry);
        QCOMPARE(page["users"_L1].toArray().size(), 100);
        QCOMPARE(page["next"_L1].toInt(), 100);
        QCOMPARE(namesInAllPages(registry).size(), 101);
        QCOMPARE(pageOf(registry, 1'000'000).value("users"_L1), QJsonValue(QJsonArray()));
    }

    void aSearchGoesOnPastAnEmptyPage() {
        Registry registry;
        for (int number = 0; number < 12'000; ++number)
            registry.registerNewClient(numberedClient(number));
        const QJsonObject first = pageOf(registry, 0, "r11999");
        QVERIFY(first["users"_L1].toArray().isEmpty());
        QCOMPARE(first["next"_L1].toInteger(), qint64{Registry::SearchSpan});
        QCOMPARE(namesInAllPages(registry, "r11999"), QStringList{u"user11999"_s});
    }
};

} // namespace sotto::server

QTEST_GUILESS_MAIN(sotto::server::RegistryTest)
#include "registry_test.moc"

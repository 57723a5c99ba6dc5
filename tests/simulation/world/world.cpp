#include "tests/simulation/world/world.h"

#include "client/core/api/devices.h"
#include "client/core/api/team.h"
#include "client/core/api/wording.h"
#include "client/core/enrol/device_joiner.h"
#include "client/core/enrol/joiner.h"
#include "client/core/enrol/recoverer.h"
#include "client/core/enrol/restorer.h"

namespace sotto::simulation {
namespace {

constexpr auto EnrolmentPatience = 30s;
constexpr auto LinkingPatience = 1min;
constexpr auto QuietSpell = 36s;
constexpr auto SettlingPatience = 10min;
/// Computers that were set up one after the other do their hourly chores in the same way.
constexpr auto SettlingPatiencePerComputer = 5s;

} // namespace

World::World(quint64 seed, const Beginning& beginning) : scene(seed) {
    scene.watch.nextRsaKey = beginning.usedRsaKeys;
    for (const auto& [label, image] : beginning.disks.asKeyValueRange()) {
        Disk& disk =
            label == server.label ? server.disk : computers.emplace_back(scene, exchange, label).disk;
        disk.replaceWith(image);
    }
}

Computer& World::operator[](const char* label) {
    return *std::ranges::find(computers, QLatin1StringView(label).toString(), &Computer::label);
}

std::vector<Computer*> World::present() {
    std::vector<Computer*> found;
    for (Computer& computer : computers) {
        if (!computer.isGone)
            found.push_back(&computer);
    }
    return found;
}

std::vector<Party*> World::parties() {
    std::vector<Party*> found{&server};
    std::ranges::copy(present(), std::back_inserter(found));
    return found;
}

void World::start() {
    for (Party* party : parties())
        party->start();
}

Computer& World::addComputer(const QString& user) {
    const auto number = std::ranges::count(computers, user, &Computer::user) + 1;
    Computer& computer = computers.emplace_back(scene, exchange, user + QString::number(number));
    computer.isGone = true;
    return computer;
}

core::Callback<QString> World::startWhenEnrolled(Computer& computer, QObject* enrolment,
                                                 const std::function<void()>& failed) {
    enrolment->setParent(&m_enrolments);
    return [this, &computer, enrolment, failed](const Result<QString>& outcome) {
        scene.note(computer.label,
                   outcome ? u"is enrolled"_s : "fails to enrol: "_L1 + core::describe(outcome.error()));
        enrolment->deleteLater();
        m_anEnrolmentFailed |= !outcome;
        if (outcome) {
            computer.isGone = false;
            QTimer::singleShot(1ms, &computer, &Party::start);
        } else if (failed) {
            failed();
        }
    };
}

Computer& World::join(const QString& user, const QString& invite) {
    Computer& computer = addComputer(user);
    auto* joiner =
        new core::Joiner(computer.environment(), *store::ProfileFolder::lock(computer.disk.path()));
    joiner->start(invite.isEmpty() ? server.invite(computers.size() == 1) : invite, user,
                  Computer::passphrase(), EnrolmentPatience, startWhenEnrolled(computer, joiner));
    return computer;
}

Computer& World::link(Computer& primary) {
    Computer& computer = addComputer(primary.user());
    const auto paste = [this, &computer](const QString& link) {
        auto* joiner =
            new core::DeviceJoiner(computer.environment(), *store::ProfileFolder::lock(computer.disk.path()));
        joiner->start(link, Computer::passphrase(), EnrolmentPatience, startWhenEnrolled(computer, joiner));
        QTimer::singleShot(LinkingPatience, joiner, &QObject::deleteLater);
    };
    core::Devices& devices = primary->devices();
    QObject::connect(&devices, &core::Devices::linkReady, &m_enrolments, paste, Qt::SingleShotConnection);
    QObject::connect(
        &devices, &core::Devices::linkCodeReady, &devices, [&devices] { devices.answerLinkCode(true); },
        Qt::SingleShotConnection);
    devices.link(core::Linking::Compared, [](const Result<core::Device>&) {});
    QTimer::singleShot(LinkingPatience, &devices, &core::Devices::cancelLink);
    return computer;
}

Computer& World::restore(const QString& user, const QString& backup, const std::function<void()>& failed) {
    Computer& computer = addComputer(user);
    auto* restorer =
        new core::Restorer(computer.environment(), *store::ProfileFolder::lock(computer.disk.path()));
    restorer->start(backup, {}, Computer::passphrase(), EnrolmentPatience,
                    startWhenEnrolled(computer, restorer, failed));
    return computer;
}

Computer& World::recover(const QString& user, const QString& link, const core::RecoveryChoice& choice,
                         const std::function<void()>& failed) {
    Computer& computer = addComputer(user);
    auto* recoverer =
        new core::Recoverer(computer.environment(), *store::ProfileFolder::lock(computer.disk.path()));
    recoverer->start(link, choice, Computer::passphrase(), EnrolmentPatience,
                     startWhenEnrolled(computer, recoverer, failed));
    return computer;
}

Computer& World::hire(Computer& admin, const QString& user) {
    Computer& computer =
        join(user, *outcomeOf<QString>([&](const auto& done) { admin->team().invite(user, 1h, done); }));
    if (!settle() || !computer.isOnline())
        qFatal("%s could not join.", qPrintable(user));
    return computer;
}

bool World::settle() {
    const auto isQuietSince = [this](Duration last) {
        return scene.elapsed() - last > QuietSpell && m_enrolments.children().isEmpty() &&
               std::ranges::all_of(present(), &Computer::isOnline);
    };
    exchange.lastTraffic = scene.elapsed();
    // A device that gave up may be listed all the same. If a restored server lost its prekeys, others ask on.
    return scene.runUntil([&] { return isQuietSince(exchange.lastTraffic); },
                          SettlingPatience + std::ssize(computers) * SettlingPatiencePerComputer) ||
           (m_anEnrolmentFailed && isQuietSince(exchange.lastProgress));
}

} // namespace sotto::simulation

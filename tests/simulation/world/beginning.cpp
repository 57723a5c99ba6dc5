#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/directory.h"
#include "client/core/api/groups.h"
#include "tests/simulation/world/world.h"

#include <QDir>

namespace sotto::simulation {
namespace {

constexpr int RecordedRsaKeys = 16;

void settleAfter(World& world, const auto& outcome) {
    if (!outcome || !world.settle() || world.present().size() != world.computers.size())
        qFatal("The simulation's beginning failed, with no fault injected.");
}

void befriend(World& world, Computer& asker, Computer& asked) {
    asker->directory().lookUp(asked.user(), [](const auto& /*found*/) {});
    settleAfter(world, true);
    settleAfter(world, asker->contacts().request(asked.user(), {}));
    settleAfter(world, asked->contacts().accept(asker.user()));
}

Beginning playBeginning() {
    Beginning beginning;
    World world(0, beginning);
    world.start();
    Computer& ana = world.join(u"ana"_s);
    Computer& ben = world.join(u"ben"_s);
    Computer& cy = world.join(u"cy"_s);
    settleAfter(world, true);
    world.link(ana);
    world.link(ben);
    settleAfter(world, true);

    befriend(world, ana, ben);
    befriend(world, ana, cy);
    befriend(world, ben, cy);
    const auto desk = ana->groups().create(u"Desk"_s, {u"ben"_s, u"cy"_s});
    settleAfter(world, desk);
    beginning.desk = desk->id;
    settleAfter(world, ana->groups().setAdmin(desk->id, u"ben"_s, true));
    for (Computer& computer : world.computers)
        settleAfter(world, computer->conversations().markRead(desk->id, 100));
    beginning.earlyServer = world.server.disk.image();

    Computer& dan = world.join(u"dan"_s);
    settleAfter(world, true);
    befriend(world, dan, cy);
    for (const Party* party : world.parties())
        beginning.disks.insert(party->label, party->disk.image());
    beginning.usedRsaKeys = world.scene.watch.nextRsaKey;
    return beginning;
}

Beginning loadRecording(const QDir& folder) {
    Beginning beginning;
    for (const QFileInfo& disk :
         QDir(folder.filePath(u"disks"_s)).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot))
        beginning.disks.insert(disk.fileName(), Disk::imageOf(disk.filePath()));
    beginning.earlyServer = Disk::imageOf(folder.filePath(u"early-server"_s));
    beginning.usedRsaKeys = RecordedRsaKeys;
    QFile texts(folder.filePath(u"texts.tsv"_s));
    if (!texts.open(QIODevice::ReadOnly))
        qFatal("Cannot read the recorded beginning.");
    while (!texts.atEnd()) {
        const QStringList cells = QString::fromUtf8(texts.readLine()).trimmed().split(u'\t');
        beginning.texts.append({cells[0], cells[1], cells[2], cells[3].toLongLong(), cells[4]});
    }
    return beginning;
}

} // namespace

const Beginning& Beginning::beforeUpgrade() {
    static const Beginning beginning =
        loadRecording(QStringLiteral(SOTTO_SOURCE_DIR "/tests/simulation/0.1"));
    return beginning;
}

const Beginning& Beginning::usual() {
    static const Beginning beginning = playBeginning();
    return beginning;
}

} // namespace sotto::simulation

// A team, founded and run in the window. Each case goes on from the one before it.

#include "tests/client/gui/driver/window_driver.h"
#include "tests/support/server_process.h"

#include <QListWidget>
#include <QTextEdit>

using namespace sotto;
using namespace sotto::test;

class TeamTest : public QObject {
    Q_OBJECT

    ServerProcess m_server;
    Cli m_anaProfile{u"ana"_s};
    Cli m_edithProfile{u"edith.muller"_s};
    std::unique_ptr<WindowDriver> m_ana;
    std::unique_ptr<WindowDriver> m_edith;
    QStringList m_links;

    QListWidget& colleagues() { return m_ana->widget<QListWidget>("colleagues"); }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_server.start() && m_anaProfile.join(m_server.invite({u"--owner"_s})));
        m_ana = std::make_unique<WindowDriver>(m_anaProfile.profilePath());
    }

    void cleanupTestCase() {
        m_ana.reset();
        m_edith.reset();
    }

    void theOwnerIsAskedForATitleAndInvitesAPastedList() {
        EVENTUALLY_EQUAL(m_ana->focus(), u"newTeamTitle"_s);
        m_ana->fill("newTeamTitle", u"<b>Gazette</b>"_s);
        m_ana->click("foundTeam");
        EVENTUALLY_EQUAL(m_ana->text("teamTitle"), u"<b>Gazette</b>"_s);
        QCOMPARE(m_ana->flaws(), QStringList());
        m_ana->click("inviteColleagues");
        EVENTUALLY_EQUAL(m_ana->focus(), u"invitees"_s);
        m_ana->widget<QTextEdit>("invitees")
            .setPlainText(u"Edith Müller <em@example.org>;\r\n\r\n ben@example.org\nben@example.net"_s);
        m_ana->click("makeInvites");
        auto& open = m_ana->widget<QListWidget>("openInvites");
        EVENTUALLY_EQUAL(open.count(), 3);
        const auto& links = m_ana->widget<QTextEdit>("inviteLinks");
        EVENTUALLY_EQUAL(links.toPlainText().count(u'\n'), 2);
        m_links = links.toPlainText().split(u'\n');
        QVERIFY(m_ana->text("invitesError").contains("ben@example.net"_L1));
        QCOMPARE(m_ana->text("copyInvites"), u"Copy all 3 links"_s);
        QCOMPARE(m_ana->flaws(), QStringList());

        m_ana->click("copyInvites");
        m_ana->widget<QTextEdit>("invitees").setPlainText(u"otto"_s);
        m_ana->click("makeInvites");
        EVENTUALLY_EQUAL(links.toPlainText().left(5), u"otto "_s);
        EVENTUALLY_EQUAL(open.count(), 4);
        open.setCurrentItem(open.findItems(u"otto"_s, Qt::MatchStartsWith).value(0));
        m_ana->click("revokeInvite");
        EVENTUALLY_EQUAL(open.count(), 3);
        open.setCurrentItem(open.findItems(u"ben"_s, Qt::MatchStartsWith).value(0));
        m_ana->click("revokeInvite");
        EVENTUALLY_EQUAL(open.count(), 2);
        m_ana->press(Qt::Key_Escape);
    }

    void aColleagueJoinsWithTheLinkAndWritesAtOnce() {
        m_edith = std::make_unique<WindowDriver>(m_edithProfile.profilePath(), QString());
        m_edith->fill("link", m_links.at(0));
        QCOMPARE(m_edith->text("name"), m_edithProfile.name);
        for (const char* field : {"passphrase", "repeatedPassphrase"})
            m_edith->fill(field, Passphrase);
        m_edith->click("join");
        QVERIFY(m_edith->waitUntilOnline());
        EVENTUALLY_EQUAL(colleagues().count(), 2);
        m_edith->click("peopleTab");
        EVENTUALLY_EQUAL(m_edith->listed("peopleList"), QStringList{u"ana"_s});
        EVENTUALLY_EQUAL(m_edith->row("peopleList", u"ana"_s).detail, u"owner"_s);
        m_edith->choose("peopleList", u"ana"_s);
        m_edith->widget("composer");
        m_edith->send(u"Good morning"_s);
        EVENTUALLY_EQUAL(m_ana->row("chatList", m_edithProfile.name).detail, u"Good morning"_s);
        m_edith->click("contactInfo");
        EVENTUALLY_EQUAL(m_edith->text("teamState"), u"Your team vouches for this key (owner)"_s);
        QCOMPARE(m_edith->text("trustState"), u"Not verified"_s);
    }

    void theOwnerAppointsAnAdminAndRemovesThem() {
        colleagues().setCurrentRow(1);
        m_ana->click("toggleTeamAdmin");
        EVENTUALLY_EQUAL(colleagues().item(1)->data(Qt::AccessibleDescriptionRole).toString(),
                         u"admin · devices: 1"_s);
        m_ana->click("removeColleague");
        m_ana->click("confirm");
        EVENTUALLY_EQUAL(colleagues().count(), 1);
        QCOMPARE(m_server.admin({u"users"_s, u"--json"_s}).values(u"name"_s), QStringList{u"ana"_s});
        m_ana->press(Qt::Key_Escape);
        m_ana->choose("chatList", m_edithProfile.name);
        EVENTUALLY(m_ana->text("contactState").contains("was removed"_L1));
        QVERIFY(!m_ana->shows("composer"));
    }

    void aGuestAndAColleagueFindEachOtherByTheWholeNameAlone() {
        Cli profile{u"tipster"_s};
        QVERIFY(profile.join(m_server.invite()));
        WindowDriver guest(profile.profilePath());
        QVERIFY(guest.waitUntilOnline());
        guest.click("peopleTab");
        guest.fill("search", u"@ana"_s);
        EVENTUALLY_EQUAL(guest.listed("peopleList"), QStringList{u"ana"_s});
        guest.fill("search", u"an"_s);
        EVENTUALLY(!guest.shows("peopleList"));

        m_ana->click("peopleTab");
        m_ana->fill("search", u"tipster"_s);
        m_ana->choose("peopleList", u"tipster"_s);
        m_ana->click("contactInfo");
        m_ana->click("removeGuest");
        m_ana->click("confirm");
        EVENTUALLY_EQUAL(m_server.admin({u"users"_s, u"--json"_s}).values(u"name"_s), QStringList{u"ana"_s});
    }
};

QTEST_MAIN(TeamTest)
#include "team_test.moc"

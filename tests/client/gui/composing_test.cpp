// Formatting, polls and acting on messages in Ben's window, with Ana at the command line. Each case goes on
// from the one before it.

#include "client/gui/features/chat/composer.h"
#include "tests/client/gui/driver/window_driver.h"
#include "tests/e2e/lines.h"

#include <QAccessible>
#include <QClipboard>
#include <QDesktopServices>
#include <QTextBlock>

using namespace sotto;
using namespace sotto::test;
using gui::Bubble;

class ComposingTest : public QObject, Newsroom {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_ben;
    QUrl m_opened;

    void click(const QString& text, QPoint inRow) {
        QCOMPARE(m_ben->lastEntry().text, text);
        QTest::mouseClick(m_ben->timeline().viewport(), Qt::LeftButton, {},
                          m_ben->inViewport(m_ben->timeline().rowCount() - 1, inRow));
    }

    const gui::TimelineRow& formatted(const QString& text) {
        std::ignore = does(ana, "send ben --markdown %", {text});
        return m_ben->rowWith(text);
    }

    void choose(const QString& text, const QStringList& path) {
        m_ben->openMenuOf(text);
        WindowDriver::chooseFromMenu(path);
        m_ben->activate();
    }

public Q_SLOTS:
    void noteOpened(const QUrl& url) { m_opened = url; }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(open() && ana.befriend(ben) && does(ana, "display-name %", {u"Zoë Lima"_s}));
        m_ben = std::make_unique<WindowDriver>(ben.profilePath());
        QVERIFY(m_ben->waitUntilOnline());
        m_ben->choose("chatList", ana.name);
    }

    void cleanupTestCase() { m_ben.reset(); }

    void aShortcutFormatsTheSelectionAndAnEmojiIsCompleted() {
        m_ben->type(u"Now"_s);
        m_ben->press(Qt::Key_A, Qt::ControlModifier);
        m_ben->press(Qt::Key_B, Qt::ControlModifier);
        m_ben->press(Qt::Key_End);
        m_ben->type(u" :tada"_s);
        m_ben->press(Qt::Key_Tab);
        m_ben->press(Qt::Key_Return);
        QCOMPARE(m_ben->rowWith(u"**Now** 🎉"_s).entry().words(), u"Now 🎉"_s);
        QVERIFY(does(ana, "send ben **plain**"));
        QCOMPARE(m_ben->rowWith(u"**plain**"_s).entry().words(), u"**plain**"_s);
    }

    void aMisspeltWordIsUnderlined() {
        auto& composer = m_ben->widget<gui::Composer>("composer");
        const auto underlined = [&composer] {
            QStringList words;
            for (const QTextLayout::FormatRange& range :
                 composer.document()->firstBlock().layout()->formats())
                words << composer.text().mid(range.start, range.length);
            return words;
        };
        m_ben->type(u"the harbxr `xqz` https://xqz.org is open "_s);
        EVENTUALLY_EQUAL(underlined(), words("harbxr"));
        composer.clear();
    }

    void aSpoilerShowsOnlyOnceItIsClicked() {
        const gui::TimelineRow& row = formatted(u"||the butler||"_s);
        QVERIFY(row.text()->hidesSpoilers());
        QAccessibleInterface* list = QAccessible::queryAccessibleInterface(&m_ben->timeline());
        QVERIFY(!list->child(list->childCount() - 1)->text(QAccessible::Name).contains("butler"_L1));
        QVERIFY(!m_ben->row("chatList", ana.name).detail.contains("butler"_L1));
        click(u"||the butler||"_s, row.textOrigin() + QPoint(20, 8));
        QVERIFY(!m_ben->rowWith(u"||the butler||"_s).text()->hidesSpoilers());
    }

    void aLabelledLinkShowsWhereItLeadsBeforeItOpens() {
        const QString text = u"[https://bank.example](https://thief.example/a)"_s;
        QDesktopServices::setUrlHandler(u"https"_s, this, "noteOpened");
        click(text, formatted(text).textOrigin() + QPoint(20, 8));
        QVERIFY(m_ben->text("question").contains("https://thief.example/a"_L1) && m_opened.isEmpty());
        m_ben->click("confirm");
        QDesktopServices::unsetUrlHandler(u"https"_s);
        QCOMPARE(m_opened, QUrl(u"https://thief.example/a"_s));
    }

    void aBlockOfCodeIsCopiedAlone() {
        const QString text = u"Run:\n```sh\nls *\n```"_s;
        formatted(text);
        choose(text, {u"Copy the code"_s});
        QCOMPARE(QGuiApplication::clipboard()->text(), u"ls *"_s);
    }

    void aPollIsMadeAndVotedIn() {
        m_ben->click("composeMore");
        WindowDriver::chooseFromMenu({u"New poll…"_s});
        m_ben->activate();
        m_ben->fill("pollQuestion", u"<b>Where?"_s);
        m_ben->fill("pollOption1", u"Here"_s);
        m_ben->click("sendPoll");
        EVENTUALLY(m_ben->text("pollError").contains("2 to 12"_L1));
        QCOMPARE(m_ben->flaws(), QStringList());
        m_ben->fill("pollOption2", u"There"_s);
        m_ben->click("sendPoll");
        const gui::TimelineRow& row = m_ben->rowWith(u"<b>Where?"_s);
        const QString id = row.entry().id;
        click(u"<b>Where?"_s, row.bubbleRect().topLeft() + row.bubble()->options().at(1).center());
        EVENTUALLY(does(ana, "vote % 2", {id}));
        EVENTUALLY_EQUAL(m_ben->rowWith(u"<b>Where?"_s).entry().options.at(1).voters.size(), 2);
        choose(u"<b>Where?"_s, {u"Vote"_s, u"Here"_s});
        EVENTUALLY_EQUAL(m_ben->rowWith(u"<b>Where?"_s).entry().options.at(0).voters, words("ben"));
        QCOMPARE(m_ben->rowWith(u"<b>Where?"_s).entry().options.at(1).voters, words("ana"));
    }

    void pointingAtAMessageOffersToReply() {
        const QRect bubble = formatted(u"one"_s).bubbleRect();
        QTest::mouseMove(m_ben->timeline().viewport(),
                         m_ben->inViewport(m_ben->timeline().rowCount() - 1, bubble.center()));
        m_ben->click("hoverReply");
        QCOMPARE(m_ben->text("composeSubject"), u"one"_s);
        m_ben->click("cancelCompose");
    }

    void severalAreForwardedToTheNotesAndDeletedForMe() {
        formatted(u"two"_s);
        const auto pickBoth = [this] {
            choose(u"one"_s, {u"Select"_s});
            m_ben->clickPart(u"two"_s, Bubble::Part::Text);
        };
        pickBoth();
        QCOMPARE(m_ben->text("selectionCount"), u"2 selected"_s);
        m_ben->click("forwardSelection");
        m_ben->type(u"notes"_s);
        QCOMPARE(m_ben->flaws(), QStringList());
        m_ben->press(Qt::Key_Return);
        EVENTUALLY(m_ben->listed("chatList").contains(ben.name) && m_ben->shows("composer"));
        pickBoth();
        m_ben->click("deleteSelection");
        m_ben->click("confirm");
        EVENTUALLY(!m_ben->hasRow(u"one"_s) && !m_ben->hasRow(u"two"_s));
        m_ben->click("notes");
        QVERIFY(m_ben->rowWith(u"one"_s).entry().forwarded && m_ben->rowWith(u"two"_s).entry().outgoing);
        QVERIFY(shown(ana, ben.name).endsWith("one two"_L1));
    }

    void aMemberIsFoundByTheirDisplayName() {
        m_ben->choose("chatList", idFrom(ana, "group create Desk ben"));
        m_ben->widget("composer").setFocus();
        m_ben->type(u"@zoe"_s);
        m_ben->press(Qt::Key_Tab);
        QCOMPARE(m_ben->text("composer"), u"@ana "_s);
    }

    void aSearchTakesFiltersAndKeepsTheChatInSight() {
        m_ben->press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        EVENTUALLY_EQUAL(m_ben->focus(), u"query"_s);
        m_ben->type(u"from:ana has:link"_s);
        EVENTUALLY_EQUAL(m_ben->listed("hits"), words("ana"));
        m_ben->press(Qt::Key_Return);
        EVENTUALLY_EQUAL(m_ben->text("chatName"), u"Zoë Lima"_s);
        QVERIFY(m_ben->shows("query") && m_ben->shows("composer"));
        m_ben->click("closeSheet");
    }

    void aNarrowWindowHasOneColumn() {
        const QSize before = m_ben->window().size();
        m_ben->window().resize(420, 600);
        EVENTUALLY(!m_ben->shows("chatList") && m_ben->shows("composer"));
        m_ben->click("back");
        QVERIFY(m_ben->shows("chatList") && !m_ben->shows("composer"));
        m_ben->choose("chatList", ana.name);
        EVENTUALLY(m_ben->shows("composer"));
        QCOMPARE(m_ben->window().width(), 420);
        m_ben->window().resize(before);
    }

    void aChatIsClearedAndDeleted() {
        m_ben->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Clear the history…"_s});
        m_ben->click("confirm");
        EVENTUALLY_EQUAL(m_ben->timeline().rowCount(), 0);
        m_ben->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Delete the chat…"_s});
        m_ben->click("confirm");
        EVENTUALLY(!m_ben->listed("chatList").contains(ana.name));
        QVERIFY(does(ana, "send ben again"));
        EVENTUALLY(m_ben->listed("chatList").contains(ana.name));
    }
};

QTEST_MAIN(ComposingTest)
#include "composing_test.moc"

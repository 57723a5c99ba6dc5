// Writing and reading in one window, with sotto-cli on the other side.

#include "client/core/api/wording.h"
#include "client/gui/features/chat/composer.h"
#include "profiling/archive/large_profile.h"
#include "tests/client/gui/driver/window_driver.h"
#include "tests/support/server_process.h"

#include <QAccessible>
#include <QClipboard>
#include <QDesktopServices>
#include <QMenu>
#include <QMimeData>
#include <QScrollBar>
#include <QToolTip>

using namespace sotto;
using namespace sotto::test;
using gui::TimelineModel;

class ChatTest : public QObject {
    Q_OBJECT

    void openWindow() {
        m_driver = std::make_unique<WindowDriver>(m_ana.profilePath());
        QVERIFY(m_driver->waitUntilOnline());
    }

    void compose(const QString& preedit, const QString& commit = {}) {
        QInputMethodEvent event(preedit, {});
        event.setCommitString(commit);
        QApplication::sendEvent(&m_driver->widget("composer"), &event);
    }

    void paste(const QString& text) {
        QGuiApplication::clipboard()->setText(text);
        m_driver->press(Qt::Key_V, Qt::ControlModifier);
    }

    void receive(const QString& text) {
        QVERIFY(m_ben.succeeds({u"send"_s, u"ana"_s}, text.toUtf8()));
        EVENTUALLY_EQUAL(m_driver->lastEntry().text, text);
    }

    void benSendsLines(int first, int last) {
        QByteArray lines;
        for (int number = first; number <= last; ++number)
            lines += "line " + QByteArray::number(number) + '\n';
        QVERIFY(m_ben.succeeds({u"send"_s, u"ana"_s, u"--lines"_s}, lines));
    }

    void markAsRead() {
        EVENTUALLY(m_driver->row("chatList", u"ben"_s).unread > 0);
        m_driver->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Mark as read"_s});
        EVENTUALLY_EQUAL(m_driver->row("chatList", u"ben"_s).unread, 0);
    }

    gui::TimelineView& view() const { return m_driver->timeline(); }
    const gui::TimelineRow& lastRow() const { return view().row(view().rowCount() - 1); }
    QPoint inLastRow(QPoint point) const { return m_driver->inViewport(view().rowCount() - 1, point); }

    /// A point in the first line of the last message, just inside the character at `position`.
    QPoint pointAt(int position) const {
        QPoint point(0, 8);
        while (lastRow().text()->positionAt(point) < position)
            point.rx() += 1;
        return inLastRow(lastRow().textOrigin() + point + QPoint(1, 0));
    }

    ServerProcess m_server;
    Cli m_ana{u"ana"_s};
    Cli m_ben{u"ben"_s};
    Cli m_cy{u"cy"_s};
    std::unique_ptr<WindowDriver> m_driver;
    QList<QUrl> m_opened;

public Q_SLOTS:
    void noteOpened(const QUrl& url) { m_opened << url; }

private Q_SLOTS:
    void initTestCase() {
        QDesktopServices::setUrlHandler(u"https"_s, this, "noteOpened");
        QVERIFY(m_server.start());
        for (const Cli* person : {&m_ana, &m_ben, &m_cy})
            QVERIFY(person->join(m_server.invite()));
        QVERIFY(m_ana.befriend(m_cy) && m_ana.befriend(m_ben));
        openWindow();
    }

    void cleanupTestCase() {
        m_driver.reset();
        QDesktopServices::unsetUrlHandler(u"https"_s);
    }

    void aChatOpensReadyToType() {
        m_driver->choose("chatList", u"ben"_s);
        QCOMPARE(m_driver->text("chatName"), u"ben"_s);
        QCOMPARE(m_driver->focus(), u"composer"_s);
        QCOMPARE(m_driver->flaws(), QStringList());
    }

    void enterOnlyConfirmsAJapaneseWord() {
        compose(u"かいぎ"_s);
        m_driver->press(Qt::Key_Return);
        compose({}, u"会議"_s);
        QCOMPARE(m_driver->text("composer"), u"会議"_s);
        m_driver->press(Qt::Key_Return);
        EVENTUALLY_EQUAL(m_driver->lastEntry().text, u"会議"_s);
    }

    void enterSendsKoreanWithItsLastSyllable() {
        compose(u"다"_s, u"감사합니"_s);
        m_driver->press(Qt::Key_Return);
        compose({}, u"다"_s);
        EVENTUALLY_EQUAL(m_driver->lastEntry().text, u"감사합니다"_s);
        QCOMPARE(m_driver->text("composer"), QString());
    }

    void aReorderedListDoesNotStealTheMessage() {
        const int unread = m_driver->row("chatList", u"cy"_s).unread;
        m_driver->type(u"meant for "_s);
        QVERIFY(m_cy.send(m_ana, u"breaking news"_s));
        EVENTUALLY_EQUAL(m_driver->listed("chatList"), QStringList({u"cy"_s, u"ben"_s}));
        m_driver->type(u"Ben"_s);
        m_driver->press(Qt::Key_Return);
        EVENTUALLY(m_driver->lastEntry().text == "meant for Ben"_L1 &&
                   m_driver->lastEntry().delivery == core::DeliveryState::Sent);
        QCOMPARE(m_ben.receive(), QStringList({u"会議"_s, u"감사합니다"_s, u"meant for Ben"_s}));
        QCOMPARE(m_cy.receive(), QStringList());
        QCOMPARE(m_driver->row("chatList", u"cy"_s).unread, unread + 1);
    }

    void shortcutsSwitchChatsAndEachKeepsItsDraft() {
        m_driver->type(u"for Ben"_s);
        m_driver->press(Qt::Key_K, Qt::ControlModifier);
        m_driver->type(u"zz"_s);
        QCOMPARE(m_driver->text("chatListEmptyTitle"), u"No chats found"_s);
        m_driver->press(Qt::Key_K, Qt::ControlModifier);
        m_driver->type(u"C"_s);
        m_driver->press(Qt::Key_Return);
        QCOMPARE(m_driver->text("chatName"), u"cy"_s);
        QCOMPARE(m_driver->text("composer"), QString());
        m_driver->press(Qt::Key_Up, Qt::AltModifier);
        QCOMPARE(m_driver->text("composer"), u"for Ben"_s);
        m_driver->press(Qt::Key_Down, Qt::AltModifier);
        QCOMPARE(m_driver->text("chatName"), u"cy"_s);
        EVENTUALLY_EQUAL(m_driver->row("chatList", u"ben"_s).draft, u"for Ben"_s);
    }

    void closingAtOnceLosesNeitherAMessageNorADraft() {
        m_driver->send(u"last words"_s);
        m_driver->type(u"unfinished\nlines"_s);
        m_driver.reset();
        openWindow();
        QCOMPARE(m_driver->text("composer"), u"unfinished\nlines"_s);
        EVENTUALLY(m_driver->lastEntry().text == "last words"_L1 &&
                   m_driver->lastEntry().delivery == core::DeliveryState::Sent);
        QCOMPARE(m_cy.receive(), QStringList{u"last words"_s});
        m_driver->choose("chatList", u"ben"_s);
        QCOMPARE(m_driver->text("composer"), u"for Ben"_s);
    }

    void theComposerGrowsToALimitAndOffersTooMuchAsAFile() {
        auto& composer = m_driver->widget<gui::Composer>("composer");
        composer.selectAll();
        paste(u"a\r\n"_s.repeated(30));
        QCOMPARE(composer.text(), u"a\n"_s.repeated(30));
        EVENTUALLY_EQUAL(composer.height(), gui::theme::ComposerMaxHeight);
        paste(QString(protocol::MaxTextSize - 59, u'x'));
        QCOMPARE(m_driver->text("question"), u"Send text.txt to ben?"_s);
        m_driver->click("cancel");
        QCOMPARE(composer.text(), u"a\n"_s.repeated(30));
        composer.selectAll();
        m_driver->press(Qt::Key_Delete);
        EVENTUALLY_EQUAL(composer.height(), gui::theme::ComposerMinHeight);
        QVERIFY(!m_driver->shows("send") && m_driver->shows("record"));
    }

    void markupStaysText() {
        const QString markup = u"<h1>Ana</h1> & \"co\" \x1b[2J"_s;
        receive(markup);
        EVENTUALLY_EQUAL(m_driver->row("chatList", u"ben"_s).detail, markup);
        QCOMPARE(lastRow().text()->positionAt({1000, 5}), markup.size());
        QAccessibleInterface* list = QAccessible::queryAccessibleInterface(&view());
        QAccessibleInterface* item = list->child(list->childCount() - 1);
        QCOMPARE(item->role(), QAccessible::ListItem);
        QVERIFY(item->text(QAccessible::Name).startsWith(u"ben: "_s + markup));

        auto* rich = new QMimeData;
        rich->setHtml(u"<h1>Big</h1>"_s);
        rich->setText(markup);
        QGuiApplication::clipboard()->setMimeData(rich);
        m_driver->press(Qt::Key_V, Qt::ControlModifier);
        m_driver->press(Qt::Key_Return);
        EVENTUALLY(m_driver->lastEntry().outgoing);
        QCOMPARE(m_driver->lastEntry().text, markup);
    }

    void eachParagraphHasItsOwnDirection() {
        const QString hebrew = u"שלום 12 Ana!"_s;
        receive(hebrew + u"\u202e\nand a longer line in English"_s);
        const gui::MessageText& text = *lastRow().text();
        const int right = text.size().width() - 1;
        const int bottom = text.size().height() - 4;
        QCOMPARE(text.positionAt({right, 4}), 0);
        QCOMPARE(text.positionAt({0, bottom}), hebrew.size() + 2);
        QCOMPARE(text.positionAt({right, bottom}), m_driver->lastEntry().text.size());
    }

    void textCanBeSelectedAndCopied() {
        receive(u"alpha beta gamma"_s);
        QWidget* viewport = view().viewport();
        QTest::mousePress(viewport, Qt::LeftButton, {}, pointAt(2));
        QTest::mouseMove(viewport, pointAt(13));
        QTest::mouseRelease(viewport, Qt::LeftButton, {}, pointAt(13));
        view().setFocus();
        m_driver->press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(), u"pha beta ga"_s);

        QTest::mouseDClick(viewport, Qt::LeftButton, {}, pointAt(8));
        QContextMenuEvent rightClick(QContextMenuEvent::Mouse, pointAt(8), viewport->mapToGlobal(pointAt(8)));
        QApplication::sendEvent(viewport, &rightClick);
        WindowDriver::chooseFromMenu({u"Copy selected text"_s});
        QCOMPARE(QGuiApplication::clipboard()->text(), u"beta"_s);

        m_driver->press(Qt::Key_Up);
        m_driver->press(Qt::Key_Down);
        m_driver->press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(), u"alpha beta gamma"_s);
        m_driver->send(u"typing goes to the composer"_s);
        EVENTUALLY(m_driver->lastEntry().outgoing);
    }

    void emojiAloneAreLarge() {
        receive(u"fine 👍🏽"_s);
        const int ordinary = lastRow().text()->size().height();
        receive(u"👍🏽❤️"_s);
        QVERIFY(lastRow().text()->size().height() > ordinary * 3 / 2);
    }

    void aLinkOpensOnlyWhenItIsClicked() {
        receive(u"see https://example.org/?a&lt;b."_s);
        QTest::mouseClick(view().viewport(), Qt::LeftButton, {}, pointAt(1));
        QCOMPARE(m_opened, QList<QUrl>());
        QHelpEvent hover(QEvent::ToolTip, pointAt(12), view().viewport()->mapToGlobal(pointAt(12)));
        QApplication::sendEvent(view().viewport(), &hover);
        QTextDocument tip;
        tip.setHtml(QToolTip::text());
        QCOMPARE(tip.toPlainText(), u"https://example.org/?a&lt;b"_s);
        QTest::mouseClick(view().viewport(), Qt::LeftButton, {}, pointAt(12));
        QCOMPARE(m_opened, QList{QUrl(u"https://example.org/?a&lt;b"_s)});
    }

    void theLongestMessageIsShownInPartsAndCopiedWhole() {
        const QString longest = u"word אב 字 "_s.repeated(protocol::MaxTextSize / 14);
        receive(longest);
        QVERIFY(lastRow().text()->isCut());
        const int height = lastRow().height();
        QTest::mouseClick(view().viewport(), Qt::LeftButton, {}, inLastRow(lastRow().buttonRect().center()));
        QVERIFY(lastRow().height() > height);

        view().setFocus();
        m_driver->press(Qt::Key_Down);
        m_driver->press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(), longest);
        for (int presses = 0; presses < 2; ++presses)
            m_driver->press(Qt::Key_Return);
        QVERIFY(!lastRow().text()->isCut());
    }

    void aLongChatOpensAtTheFirstUnreadMessage() {
        m_driver->walkAway();
        receive(u"before the lines"_s);
        markAsRead();
        m_driver->choose("chatList", u"cy"_s);
        benSendsLines(1, 600);
        EVENTUALLY_EQUAL(m_driver->row("chatList", u"ben"_s).unread, 600);
        m_driver->choose("chatList", u"ben"_s);
        EVENTUALLY(m_driver->visibleTexts().contains("line 1"_L1));
        QVERIFY(m_driver->shows("jumpToLatest"));
        const gui::TimelineRow& marked = view().row(view().rowAt({0, 70}));
        QVERIFY(marked.placement().hasMarker && marked.entry().text == "line 1"_L1);
    }

    void pagingShowsEveryMessageOnceWithABoundedWindow() {
        QStringList seen;
        int mostRows = 0;
        const auto pageDown = [&] {
            for (const QString& text : m_driver->visibleTexts()) {
                if (text.startsWith("line "_L1) && !seen.contains(text))
                    seen << text;
            }
            mostRows = std::max(mostRows, view().rowCount());
            m_driver->press(Qt::Key_PageDown);
            return seen.contains("line 600"_L1);
        };
        QVERIFY(QTest::qWaitFor(pageDown, PatienceMs));
        QCOMPARE(seen.size(), 600);
        for (int number = 1; number <= 600; ++number)
            QCOMPARE(seen[number - 1], u"line %1"_s.arg(number));
        QCOMPARE(mostRows, TimelineModel::MaxRows);
        markAsRead();
    }

    void theReadersPlaceHoldsWhilePagesAndMessagesArrive() {
        const qint64 oldest = view().row(0).entry().row;
        view().verticalScrollBar()->setValue(300);
        const QStringList reading = m_driver->visibleTexts();
        EVENTUALLY(view().row(0).entry().row != oldest);
        QCOMPARE(m_driver->visibleTexts(), reading);

        benSendsLines(601, 603);
        EVENTUALLY_EQUAL(m_driver->row("chatList", u"ben"_s).unread, 3);
        QCOMPARE(m_driver->visibleTexts(), reading);
        m_driver->click("jumpToLatest");
        EVENTUALLY(m_driver->visibleTexts().contains("line 603"_L1));
        QVERIFY(!m_driver->shows("jumpToLatest"));
        m_driver->attend();
        EVENTUALLY_EQUAL(m_driver->row("chatList", u"ben"_s).unread, 0);
    }

    void theBottomFollowsAFloodInRuns() {
        benSendsLines(604, 900);
        EVENTUALLY(m_driver->visibleTexts().contains("line 900"_L1));
        QVERIFY(view().rowCount() <= TimelineModel::MaxRows);
        QVERIFY(lastRow().placement().joinsPrevious && !lastRow().placement().joinsNext);
        m_driver->send(u"enough"_s);
        EVENTUALLY(m_driver->visibleTexts().contains("enough"_L1));
        QVERIFY(!lastRow().placement().joinsPrevious);
    }

    void aPaneTakesTheKeyboardAndGivesItBack() {
        m_driver->press(Qt::Key_I, Qt::ControlModifier);
        EVENTUALLY(m_driver->shows("verify"));
        m_driver->press(Qt::Key_Return);
        QStringList visited;
        for (int presses = 0; presses < 6; ++presses) {
            m_driver->press(Qt::Key_Tab);
            visited << m_driver->focus();
        }
        QCOMPARE(visited.join(u' '), u"closeSheet safetyNumber theirNumber blockContact verify closeSheet"_s);
        m_driver->press(Qt::Key_Escape);
        QVERIFY(!m_driver->shows("contactSheet"));
        QCOMPARE(m_driver->text("chatName"), u"ben"_s);
        QCOMPARE(m_driver->focus(), u"composer"_s);
    }

    void theLayoutMirrorsForRightToLeft() {
        const auto isOnTheRight = [this](const QWidget& widget, QPoint point) {
            return widget.mapTo(&m_driver->window(), point).x() > m_driver->window().width() / 2;
        };
        QVERIFY(!isOnTheRight(m_driver->widget("chatList"), {}));
        QVERIFY(isOnTheRight(view(), lastRow().bubbleRect().center()));
        QApplication::setLayoutDirection(Qt::RightToLeft);
        const auto restore = qScopeGuard([] { QApplication::setLayoutDirection(Qt::LeftToRight); });
        EVENTUALLY(isOnTheRight(m_driver->widget("chatList"), {}));
        EVENTUALLY_EQUAL(lastRow().bubbleRect().left(), gui::theme::TimelineMargin);
        QVERIFY(lastRow().rectOf(gui::Bubble::Part::Status).right() < lastRow().textOrigin().x());
    }

    void textSizeAndThemeApplyAtOnceAndAreRemembered() {
        const int height = lastRow().bubbleRect().height();
        for (int presses = 0; presses < 3; ++presses)
            m_driver->press(Qt::Key_Equal, Qt::ControlModifier);
        EVENTUALLY(lastRow().bubbleRect().height() > height);
        m_driver->press(Qt::Key_Comma, Qt::ControlModifier);
        m_driver->click("darkTheme");
        m_driver.reset();

        gui::theme::apply(gui::theme::Light, gui::theme::DefaultTextSize);
        openWindow();
        QCOMPARE(view().font().pixelSize(), gui::theme::DefaultTextSize + 3);
        QCOMPARE(m_driver->window().grab().toImage().pixelColor(2, 200), gui::theme::Dark.sidebar);
    }

    void yearsOfHistoryCostOnlyThePagesInView() {
        const QTemporaryDir folder;
        const QString profile = folder.filePath(u"large"_s);
        bench::buildLargeProfile(*crypto::Provider::create(), profile, *gui::shareSecret(Passphrase),
                                 {.messages = 20'000});
        m_driver = std::make_unique<WindowDriver>(profile);
        const auto closeWindow = qScopeGuard([this] { m_driver.reset(); });
        m_driver->widget("chatList");
        m_driver->press(Qt::Key_Down, Qt::AltModifier);
        EVENTUALLY(view().rowCount() > 0);
        QVERIFY(view().rowCount() <= 3 * TimelineModel::PageSize);

        m_driver->press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        m_driver->fill("query", bench::OldestWord.toString());
        EVENTUALLY_EQUAL(m_driver->listed("hits").size(), 1);
        m_driver->press(Qt::Key_Return);
        EVENTUALLY(m_driver->visibleTexts().join(u' ').contains(bench::OldestWord));
        QVERIFY(view().rowCount() <= 3 * TimelineModel::PageSize);
        m_driver->click("jumpToLatest");
        EVENTUALLY(!m_driver->shows("jumpToLatest"));
        QVERIFY(view().rowCount() <= 3 * TimelineModel::PageSize);

        // Among 200 chats, the list follows the one that the user writes in.
        const QScrollBar* list = m_driver->widget<QListView>("chatList").verticalScrollBar();
        for (int presses = 0; presses < 15; ++presses)
            m_driver->press(Qt::Key_Down, Qt::AltModifier);
        QVERIFY(list->value() > 0);
        m_driver->send(u"back to the top"_s);
        EVENTUALLY_EQUAL(list->value(), 0);
    }
};

QTEST_MAIN(ChatTest)
#include "chat_test.moc"

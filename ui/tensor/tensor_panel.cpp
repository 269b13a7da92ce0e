#include "ui/tensor/tensor_panel.h"

#include "ui/explain/explain_pane.h"
#include "ui/explain/trail.h"
#include "ui/explain/what_if.h"
#include "ui/session/session.h"
#include "ui/tensor/export_menu.h"
#include "ui/tensor/histogram_view.h"
#include "ui/tensor/picture_view.h"
#include "ui/tensor/slice_bar.h"
#include "ui/tensor/subject_feed.h"
#include "ui/tensor/summary_view.h"
#include "ui/tensor/tensor_card.h"
#include "ui/tensor/tensor_stage.h"
#include "ui/tensor/view_menus.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QFrame>

namespace kernelscope {
namespace {

/// From this height on, the explanation has its room before there is one.
constexpr int roomyHeight = 580;

std::optional<Tensor> photoAmong(const std::vector<Feed>& feeds) {
    for (const Feed& feed : feeds) {
        const View view = defaultView(feed.value.shape());
        if (view.mode == View::Mode::Rgb && isReal(feed.value.dtype())) {
            return feed.value;
        }
    }
    return std::nullopt;
}

/// What [ and ] move along: the channels, or else the last axis that the view leaves fixed.
int steppedAxis(const Shape& shape, const View& view) {
    if (view.channels != noAxis && shape[view.channels] > 1) {
        return view.channels;
    }
    for (int axis = shape.rank() - 1; axis >= 0; --axis) {
        if (shape[axis] > 1 && !view.spans(axis)) {
            return axis;
        }
    }
    return noAxis;
}

} // namespace

TensorPanel::TensorPanel(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), feed_(new SubjectFeed(session, this)),
      empty_(theme::emptyState("Select a node, or step the run, to see its tensors as pictures.")),
      body_(new QWidget), name_(new theme::ElidedLabel(theme::Role::Text, theme::Font::Strong)),
      detail_(new theme::ElidedLabel(theme::Role::MutedText, theme::Font::Small, Qt::ElideRight)),
      runTo_(theme::button("Run to here", "Run as far as this node (Ctrl+F10)", "run-to")),
      menus_(new ViewMenus(settings_)), whatIf_(new WhatIfMenu(session, this)),
      export_(new ExportMenu(session, this)), slices_(new SliceBar),
      stage_(new TensorStage(session)), summary_(new SummaryView(session)),
      explain_(new ExplainPane(session)) {
    makeActions();
    makeBody();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(new WhatIfBanner(session));
    layout->addWidget(empty_, 1);
    layout->addWidget(body_, 1);
    body_->hide();
    setFocusProxy(&mainPicture());
    connectParts();
}

void TensorPanel::makeActions() {
    const auto add = [this](const QString& text, const QKeySequence& keys,
                            Qt::ShortcutContext context, auto act) {
        QAction* action = addAction(text, keys);
        action->setShortcutContext(context);
        connect(action, &QAction::triggered, this, act);
    };
    const auto inPanel = Qt::WidgetWithChildrenShortcut;
    add("Previous channel", Qt::Key_BracketLeft, Qt::WindowShortcut, [this] { stepChannel(-1); });
    add("Next channel", Qt::Key_BracketRight, Qt::WindowShortcut, [this] { stepChannel(1); });
    add("Retrace the explanation", Qt::Key_Backspace, inPanel,
        [this] { explain_->trail().retrace(); });
    add("Stop explaining", Qt::Key_Escape, inPanel, [this] { session_.pick({}); });
}

QLayout* TensorPanel::makeHeader() {
    name_->setObjectName("tensorName");
    detail_->setObjectName("tensorDetail");
    runTo_->setObjectName("runToTensor");
    auto* title = new QVBoxLayout;
    title->setSpacing(0);
    title->addWidget(name_);
    title->addWidget(detail_);

    QToolButton* fit = theme::button({}, "Fit the picture (Space). The wheel, + and − zoom", "fit");
    fit->setObjectName("fitPicture");
    connect(fit, &QToolButton::clicked, this, [this] { mainPicture().setZoom({}); });

    QHBoxLayout* header = theme::toolRow();
    header->setContentsMargins(0, 0, 0, 0);
    header->addLayout(title, 1);
    for (QWidget* tool : std::initializer_list<QWidget*>{runTo_, menus_, fit, whatIf_->button(),
                                                         export_->button()}) {
        header->addWidget(tool);
    }
    return header;
}

void TensorPanel::makeBody() {
    auto* rule = new QFrame;
    rule->setObjectName("dockTitle");
    rule->setFixedHeight(1);
    auto* layout = new QVBoxLayout(body_);
    layout->setContentsMargins(theme::margin, theme::spacing, theme::margin, theme::spacing);
    layout->setSpacing(6);
    layout->addLayout(makeHeader());
    layout->addWidget(slices_);
    layout->addWidget(stage_, 1);
    layout->addWidget(summary_);
    layout->addWidget(rule);
    layout->addWidget(explain_);
    // Its parts change height with the panel's, so they must not set a limit to that.
    body_->setMinimumHeight(200);
    body_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
}

void TensorPanel::connectParts() {
    connect(feed_, &SubjectFeed::arrived, this, &TensorPanel::showSubject);
    connect(&session_, &Session::pickChanged, this, &TensorPanel::showPick);
    connect(runTo_, &QToolButton::clicked, this,
            [this] { session_.runTo(session_.selection().owner()); });
    connect(menus_, &ViewMenus::changed, this, &TensorPanel::showExhibits);
    connect(slices_, &SliceBar::moved, this, [this](int axis, int64_t position) {
        View view = mainView();
        view.position[axis] = position;
        setView(view);
    });

    connect(stage_, &TensorStage::pictureDrawn, this, &TensorPanel::releaseScreen);
    connect(stage_, &TensorStage::captionClicked, feed_, &SubjectFeed::enlarge);
    connect(stage_, &TensorStage::pageTurned, feed_, &SubjectFeed::turnPage);
    connect(stage_, &TensorStage::picked, this, &TensorPanel::pickIn);
    connect(&mainPicture(), &PictureView::pictureDrawn, this, &TensorPanel::showRange);
    connect(&mainPicture(), &PictureView::hovered, this, &TensorPanel::askWhy);
    connect(&mainPicture(), &PictureView::opened, this, &TensorPanel::openChannel);

    connect(summary_, &SummaryView::counted, this, &TensorPanel::releaseScreen);
    connect(summary_, &SummaryView::picked, this, &TensorPanel::pickInMain);
    HistogramView* histogram = &summary_->histogram();
    connect(histogram, &HistogramView::rangeDragged, this, &TensorPanel::setFixedRange);
    connect(histogram, &HistogramView::rangeReset, this, [this] { setFixedRange({}); });
    connect(explain_, &ExplainPane::footprintsFound, stage_, &TensorStage::setFootprints);
}

void TensorPanel::showEvent(QShowEvent* /*event*/) {
    releaseScreen();
}

void TensorPanel::hideEvent(QHideEvent* /*event*/) {
    feed_->setPaused(true);
}

void TensorPanel::resizeEvent(QResizeEvent* /*event*/) {
    fitHeights();
}

void TensorPanel::fitHeights() {
    const bool roomy = height() >= roomyHeight;
    explain_->setRoomy(roomy);
    summary_->setHistogramHeight(roomy ? 68 : pickedIndex() ? 0 : 54);
}

const Exhibit& TensorPanel::mainExhibit() const {
    static const Exhibit nothing;
    const Subject& subject = feed_->subject();
    return subject.exhibits.empty() ? nothing : subject.exhibits[feed_->main()];
}

PictureView& TensorPanel::mainPicture() const {
    return stage_->mainCard().pictureView();
}

View TensorPanel::mainView() const {
    const Exhibit& exhibit = mainExhibit();
    View view = settings_.viewFor(exhibit.value ? exhibit.value->shape() : Shape(), exhibit.hint);
    if (exhibit.value && (settings_.table || exhibit.value->dtype() == DType::String)) {
        view.mode = View::Mode::Channel;
    }
    return view;
}

std::optional<Picture> TensorPanel::pictureOfMain() const {
    const Exhibit& exhibit = mainExhibit();
    if (!exhibit.value) {
        return std::nullopt;
    }
    Picture picture = settings_.pictureOf(*exhibit.value, exhibit.hint);
    if (settings_.fixedRange) {
        picture.rangeRule = RangeRule::Fixed;
        picture.range = *settings_.fixedRange;
    }
    const bool spatial = picture.view.rows != noAxis && exhibit.value->shape().rank() > 2;
    if (settings_.overPhoto && spatial && exhibit.hint != ViewHint::Weights &&
        picture.view.mode != View::Mode::Rgb) {
        picture.photo = photoAmong(session_.feeds());
    }
    return picture;
}

std::optional<int64_t> TensorPanel::pickedIndex() const {
    const std::optional<Element>& picked = session_.picked();
    if (picked && picked->tensor == mainExhibit().record && mainExhibit().value) {
        return picked->index;
    }
    return unrecordedPick_;
}

void TensorPanel::showSubject() {
    // The screen keeps the last subject until every picture of this one is drawn.
    body_->setUpdatesEnabled(false);
    const Subject& subject = feed_->subject();
    const std::pair owner(mainExhibit().source, subject.operation);
    if (std::exchange(rangeOwner_, owner) != owner) {
        settings_.fixedRange.reset();
    }
    unrecordedPick_.reset();
    empty_->setVisible(subject.exhibits.empty());
    body_->setVisible(!subject.exhibits.empty());
    showExhibits();
    showPick();
    releaseScreen();
}

void TensorPanel::releaseScreen() {
    if (stage_->isDrawn() && !summary_->isNearlyDone()) {
        body_->setUpdatesEnabled(true);
        feed_->setPaused(!isVisible());
    }
}

void TensorPanel::showExhibits() {
    const Subject& subject = feed_->subject();
    const Exhibit& exhibit = mainExhibit();
    const std::optional<Picture> picture = pictureOfMain();
    const bool table = picture && (settings_.table || picture->tensor.dtype() == DType::String);
    const View view = mainView();
    slices_->setView(picture ? picture->tensor.shape() : Shape(), view, table);
    summary_->setTensor(exhibit.value, picture && view.mode == View::Mode::Bars);
    body_->layout()->activate();

    TensorCard& card = stage_->mainCard();
    if (!picture) {
        const bool failed = subject.step && subject.step->error && !subject.isInput(feed_->main());
        card.showWords(exhibit.note, failed ? theme::Role::Error : theme::Role::MutedText);
    } else if (picture->tensor.count() == 0) {
        card.showWords("No elements", theme::Role::MutedText);
    } else if (table) {
        card.showTable(picture->tensor, view);
    } else {
        card.showPicture(*picture);
    }
    card.setPick(pickedIndex());
    stage_->setSubject(subject, feed_->main(), feed_->page(), settings_);
    stage_->arrange();
    showHeader();
}

void TensorPanel::showHeader() {
    const Subject& subject = feed_->subject();
    const Exhibit& exhibit = mainExhibit();
    QStringList details;
    if (exhibit.spec) {
        details << toQString(toLabel(*exhibit.spec));
    }
    details << (subject.isInput(feed_->main()) ? "input of " : "") + subject.operation;
    if (subject.step && subject.step->scope) {
        details << toQString(scopePath(subject.step->scope.get()));
    }
    name_->setText(exhibit.name);
    detail_->setText(details.join(" · "));

    const bool pending = !subject.step && !exhibit.value;
    runTo_->setVisible(pending);
    menus_->setVisible(!pending);
    menus_->setExhibit(exhibit, photoAmong(session_.feeds()).has_value());

    const View view = mainView();
    const std::optional<int64_t> picked = pickedIndex();
    const Ints place = picked ? exhibit.value->shape().coordinatesOf(*picked) : view.position;
    const int axis = exhibit.value && exhibit.value->count() > 0 ? view.channels : noAxis;
    whatIf_->setExhibit(exhibit, subject.step, axis, axis == noAxis ? 0 : place[axis]);
    const QSizeF frame = mainPicture().size().expandedTo({1, 1});
    export_->setPicture(exhibit.name, pictureOfMain(), frame.width() / frame.height());
}

void TensorPanel::showRange() {
    const Drawing& drawing = mainPicture().drawing();
    const bool coloured = drawing.arrangement.isColoured();
    summary_->histogram().setColours(settings_.fixedRange.value_or(drawing.colouring.range),
                                     coloured ? std::nullopt
                                              : std::optional(drawing.colouring.map));
}

void TensorPanel::showPick() {
    fitHeights();
    const std::optional<int64_t> picked = pickedIndex();
    if (picked) {
        const Shape& shape = mainExhibit().value->shape();
        if (!Arrangement(shape, mainView()).cellOf(*picked)) {
            const View kept = settings_.viewFor(shape, mainExhibit().hint);
            setView(showing(shape, kept, *picked));
        }
    }
    stage_->mainCard().setPick(picked);
    showHeader();
    // An element in another tensor is on its way here, and the old answer may stay until then.
    if (picked || !session_.picked() || !feed_->isFetching()) {
        askWhy();
    }
}

void TensorPanel::askWhy(std::optional<int64_t> hovered) {
    const Subject& subject = feed_->subject();
    const Exhibit& exhibit = mainExhibit();
    const std::optional<int64_t> picked = pickedIndex();
    const std::optional<int64_t> index = hovered ? hovered : picked;
    if (!index || !exhibit.record.hasElements() || *index >= exhibit.record.spec.shape.count() ||
        feed_->isStale()) {
        explain_->ask({});
        return;
    }
    ExplainPane::Question question{{exhibit.record, *index}, exhibit.name, {}, index != picked};
    for (const int input : TensorStage::exhibitsOn(subject, feed_->main(), feed_->page())) {
        if (subject.isInput(input) && !subject.isInput(feed_->main()) &&
            subject.exhibits[input].record.hasElements()) {
            question.inputs.push_back(subject.exhibits[input].record);
        }
    }
    explain_->ask(std::move(question));
}

void TensorPanel::setView(const View& view) {
    const Exhibit& exhibit = mainExhibit();
    View kept = view;
    if (stage_->mainCard().showsTable()) {
        kept.mode = settings_.viewFor(exhibit.value->shape(), exhibit.hint).mode;
    }
    settings_.setView(exhibit.value->shape(), exhibit.hint, kept);
    showExhibits();
}

void TensorPanel::setFixedRange(std::optional<ValueRange> range) {
    settings_.fixedRange = range;
    if (stage_->mainCard().showsPicture()) {
        mainPicture().setPicture(*pictureOfMain());
        showHeader();
    }
}

void TensorPanel::pickInMain(int64_t index) {
    const Exhibit& exhibit = mainExhibit();
    if (!exhibit.value || index >= exhibit.value->count() || feed_->isStale()) {
        return;
    }
    if (exhibit.record.hasElements()) {
        session_.pick(Element{exhibit.record, index});
    } else {
        unrecordedPick_ = index;
        showPick();
    }
}

void TensorPanel::pickIn(int exhibit, int64_t index) {
    const Subject& subject = feed_->subject();
    if (exhibit == feed_->main()) {
        pickInMain(index);
    } else if (pickedIndex() && subject.isInput(exhibit) &&
               subject.exhibits[exhibit].record.hasElements()) {
        explain_->trail().follow({subject.exhibits[exhibit].record, index});
    } else {
        feed_->enlarge(exhibit);
    }
}

void TensorPanel::openChannel(int64_t index) {
    View view = mainView();
    if (view.channels != noAxis &&
        (view.mode == View::Mode::Grid || view.mode == View::Mode::Channel)) {
        view = showing(mainExhibit().value->shape(), view, index);
        view.mode = view.mode == View::Mode::Grid ? View::Mode::Channel : View::Mode::Grid;
        setView(view);
    }
}

void TensorPanel::stepChannel(int step) {
    const std::optional<Tensor>& value = mainExhibit().value;
    View view = mainView();
    const int axis = value && value->count() > 0 ? steppedAxis(value->shape(), view) : noAxis;
    if (axis == noAxis) {
        return;
    }
    const Shape& shape = value->shape();
    const auto moved = [&](int64_t position) {
        return (position + step + shape[axis]) % shape[axis];
    };
    if (const std::optional<int64_t> picked = pickedIndex()) {
        Ints place = shape.coordinatesOf(*picked);
        place[axis] = moved(place[axis]);
        pickInMain(shape.indexOf(place));
        return;
    }
    if (view.spans(axis)) {
        view.mode = View::Mode::Channel;
    } else {
        view.position[axis] = moved(view.position[axis]);
    }
    setView(view);
}

} // namespace kernelscope

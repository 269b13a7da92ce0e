#include "ui/compare/shaders_panel.h"

#include "ui/compare/comparer.h"
#include "ui/kernel/glsl_editor.h"
#include "ui/kernel/stages.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QSplitter>

namespace kernelscope {

using theme::Font;
using theme::Role;

/// One side's step.
class ShadersPanel::Column : public QWidget {
public:
    explicit Column(const QString& letter) : letter_(letter) {
        setObjectName("shaders" + letter);
        time_->setObjectName("sideTime");
        note_->setObjectName("sideNote");
        code_->setReadOnly(true);
        facts_->setContentsMargins(theme::margin, 4, theme::margin, 4);
        QHBoxLayout* header = theme::toolRow();
        header->addWidget(side_, 1);
        header->addWidget(time_);
        header->addWidget(chooser_);
        header->addStrut(chooser_->sizeHint().height() + 4);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addLayout(header);
        column->addWidget(code_, 1);
        column->addWidget(note_, 1);
        column->addWidget(facts_);
        connect(chooser_, &theme::DropDown::chosen, this, [this] { showStage(); });
    }

    /// The step is null for a recording.
    void showStep(const QString& label, const Model& model, const StepPtr& step, bool whole) {
        whole_ = whole;
        side_->setText(letter_ + " · " + label);
        time_->setText(step ? formatTime(step->milliseconds) : QString());
        if (std::exchange(step_, step) != step) {
            stages_ = step ? stagesOf(model, *step) : std::vector<Stage>();
            QStringList names;
            for (const Stage& stage : stages_) {
                names << stage.name + ": " + stage.title();
            }
            chooser_->setChoices(names);
            chooser_->setCurrentIndex(stageAt(stages_, {}));
        }
        chooser_->setVisible(stages_.size() > 1);
        showStage();
    }

private:
    void showStage() {
        const Stage* stage = stages_.empty() ? nullptr : &stages_[chooser_->currentIndex()];
        const bool hasShader = stage != nullptr && stage->pass != nullptr;
        code_->setVisible(hasShader);
        facts_->setVisible(hasShader);
        note_->setVisible(!hasShader);
        if (hasShader) {
            const ShaderSource& shader = *stage->pass->shader;
            code_->setCode(toQString(whole_ ? shader.text : shader.body));
            facts_->setText(toQString(shader.name) + (shader.edited ? ", edited · " : " · ") +
                            stage->explanation());
        } else if (stage == nullptr) {
            note_->setText(step_ ? "This node called no kernel." : "A recording has no kernels.");
        } else if (stage->call->placement == Placement::Cpu) {
            note_->setText("The CPU computed " + stage->title() + ", so no shader ran.");
        } else {
            note_->setText(stage->explanation());
        }
    }

    QString letter_;
    StepPtr step_;
    std::vector<Stage> stages_;
    bool whole_ = false;
    QLabel* side_ = new theme::ElidedLabel(Role::Text, Font::Body, Qt::ElideRight);
    QLabel* time_ = theme::label({}, Role::Text, Font::Strong);
    theme::DropDown* chooser_ = new theme::DropDown({}, "The call or pass to show");
    GlslEditor* code_ = new GlslEditor;
    QLabel* note_ = theme::emptyState({});
    QLabel* facts_ = new theme::ElidedLabel(Role::MutedText, Font::Small, Qt::ElideRight);
};

ShadersPanel::ShadersPanel(Comparer& comparer)
    : comparer_(comparer),
      empty_(theme::emptyState("Select a compared node to see both sides' GLSL and times.")) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(empty_);
    connect(&comparer, &Comparer::shownChanged, this, &LazyPanel::invalidate);
}

void ShadersPanel::makeContents() {
    title_ = new theme::ElidedLabel(Role::Text, Font::Strong, Qt::ElideLeft);
    whole_ =
        theme::button("Whole shader", "Exactly what the driver compiled, and not the body alone");
    whole_->setCheckable(true);
    connect(whole_, &QToolButton::toggled, this, &LazyPanel::invalidate);
    QHBoxLayout* header = theme::toolRow();
    header->setContentsMargins(theme::margin, theme::spacing, theme::margin, 0);
    header->addWidget(title_, 1);
    header->addWidget(whole_);

    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    columns_ = {new Column("A"), new Column("B")};
    for (Column* column : columns_) {
        splitter->addWidget(column);
    }
    splitter->setSizes({5000, 5000});

    contents_ = new QWidget;
    auto* rows = new QVBoxLayout(contents_);
    rows->setContentsMargins({});
    rows->setSpacing(0);
    rows->addLayout(header);
    rows->addWidget(splitter, 1);
    layout()->addWidget(contents_);
}

void ShadersPanel::refresh() {
    const NodeComparison* node = comparer_.shownNode();
    if (node != nullptr && contents_ == nullptr) {
        makeContents();
    }
    empty_->setVisible(node == nullptr);
    if (contents_ != nullptr) {
        contents_->setVisible(node != nullptr);
    }
    if (node == nullptr) {
        return;
    }
    title_->setText(titleOf(*node));
    for (const SideId side : {SideId::A, SideId::B}) {
        columns_[static_cast<size_t>(side)]->showStep(comparer_.label(side), *comparer_.model(side),
                                                      node->on(side).step, whole_->isChecked());
    }
}

} // namespace kernelscope

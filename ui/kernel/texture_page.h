#pragma once

#include "ui/kernel/stages.h"
#include "ui/theme/lazy_panel.h"

class QLabel;

namespace kernelscope {

class DetailTable;
class PictureView;
class Session;

namespace theme {
class DropDown;
}

/// What a pass read and wrote, as the shader sees it: a line of texels, wrapped into rows.
class TexturePage : public LazyPanel {
    Q_OBJECT

public:
    explicit TexturePage(Session& session);

    /// A stage with a pass, or null.
    void showStage(const Stage* stage);

protected:
    void refresh() override;

private:
    const TensorRecord& record() const;
    void showTexel(int64_t texel);

    Session& session_;
    theme::DropDown* choice_;
    QLabel* format_;
    PictureView* picture_;
    DetailTable* texel_;

    /// The inputs, and then the output.
    std::vector<TensorRecord> records_;
    std::vector<bool> packed_;
    /// Values in a texel of the one that is shown.
    int width_ = 1;
    std::optional<Tensor> tensor_;
};

} // namespace kernelscope

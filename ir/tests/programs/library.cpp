#include <stdexcept>
#include <vector>

struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
};

template <class T> struct Square final : Shape {
    T side;
    explicit Square(T side) : side(side) {
        if (side < 0) throw std::invalid_argument("a negative side");
    }
    double area() const override { return side * side * 0.1; }
};

static std::vector<float> areas{0.5f, 1.1f};

double record(int side, const Shape &other) {
    try {
        areas.push_back(Square<int>(side).area());
    } catch (const std::exception &) {
        return dynamic_cast<const Square<float> *>(&other) ? -1 : other.area();
    }
    return areas.at(side);
}

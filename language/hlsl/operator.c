#include "language/hlsl/operator.h"

#include "language/hlsl/access.h"
#include "language/hlsl/call.h"
#include "language/hlsl/fold.h"

typedef enum { ARITHMETIC, BITWISE, SHIFT, ORDER, EQUALITY, LOGICAL } OperatorClass;

struct Operator {
    Operation operation;
    OperatorClass class;
    int precedence;
};

enum { LOGIC = OP_BY_COLUMN | OP_BY_SCALAR | OP_EAGER };

/* Direct3D takes a shift's count modulo 32. */
static const Operator BINARY[] = {
    {{"*", "($0 * $1)", NULL, OP_BY_COLUMN}, ARITHMETIC, 10},
    {{"/", "($0 / $1)", NULL, OP_BY_COLUMN}, ARITHMETIC, 10},
    {{"%", "($0 % $1)", NULL, OP_BY_COLUMN}, ARITHMETIC, 10},
    {{"+", "($0 + $1)", NULL, OP_BY_COLUMN}, ARITHMETIC, 9},
    {{"-", "($0 - $1)", NULL, OP_BY_COLUMN}, ARITHMETIC, 9},
    {{"<<", "($0 << ($1 & $T(31)))", NULL, OP_BY_COLUMN}, SHIFT, 8},
    {{">>", "($0 >> ($1 & $T(31)))", NULL, OP_BY_COLUMN}, SHIFT, 8},
    {{"<", "($0 < $1)", "lessThan($0, $1)", OP_BY_COLUMN}, ORDER, 7},
    {{">", "($0 > $1)", "greaterThan($0, $1)", OP_BY_COLUMN}, ORDER, 7},
    {{"<=", "($0 <= $1)", "lessThanEqual($0, $1)", OP_BY_COLUMN}, ORDER, 7},
    {{">=", "($0 >= $1)", "greaterThanEqual($0, $1)", OP_BY_COLUMN}, ORDER, 7},
    {{"==", "($0 == $1)", "equal($0, $1)", OP_BY_COLUMN}, EQUALITY, 6},
    {{"!=", "($0 != $1)", "notEqual($0, $1)", OP_BY_COLUMN}, EQUALITY, 6},
    {{"&", "($0 & $1)", NULL, OP_BY_COLUMN}, BITWISE, 5},
    {{"^", "($0 ^ $1)", NULL, OP_BY_COLUMN}, BITWISE, 4},
    {{"|", "($0 | $1)", NULL, OP_BY_COLUMN}, BITWISE, 3},
    {{"&&", "($0 && $1)", NULL, LOGIC}, LOGICAL, 2},
    {{"||", "($0 || $1)", NULL, LOGIC}, LOGICAL, 1},
};

static const Operation NEGATE = {"-", "(-$0)", NULL, OP_BY_COLUMN},
                       COMPLEMENT = {"~", "(~$0)", NULL, OP_BY_COLUMN},
                       NOT = {"!", "(!$0)", "not($0)", OP_BY_COLUMN},
                       SAME = {"==", "($0 == $1)", NULL, 0},
                       DIFFERENT = {"!=", "($0 != $1)", NULL, 0},
                       SELECT_WHOLE = {"?", "($0 ? $1 : $2)", NULL, OP_EAGER},
                       SELECT_EACH = {"?", "($0 ? $1 : $2)", NULL, LOGIC},
                       SELECT_FLOATS = {"?", "mix($2, $1, $0)", NULL, OP_BY_COLUMN};

const Operator *operator_binary(Str mark)
{
    for (const Operator *op = BINARY; op < BINARY + COUNT_OF(BINARY); op++)
        if (op->operation.name[0] == mark.ptr[0] && str_is(mark, op->operation.name))
            return op;
    return NULL;
}

int operator_precedence(const Operator *op)
{
    return op->precedence;
}

Expr *check_operation(Checker *checker, const Token *at, const Operation *operation, Type type,
                      Expr *const *operands, size_t count)
{
    Expr *expr = expr_create(checker, EXPR_OPERATION, at, type, operands, count);
    expr->operation = operation;
    return fold(checker, expr);
}

static Type counted(Type type)
{
    return type.scalar == SCALAR_BOOL ? type_with_scalar(type, SCALAR_INT) : type;
}

Expr *check_unary(Checker *checker, const Token *mark, Expr *operand)
{
    char sign = mark->text.ptr[0];
    Type type = operand->type;
    if (!type.kind)
        return operand;
    if (!type_is_number(type) || (sign == '~' && type.scalar == SCALAR_FLOAT))
        return check_error(checker, mark, ID_COMPILE, "'%c' does not apply to %s", sign,
                           one_of(checker, type));
    type = sign == '!' ? type_with_scalar(type, SCALAR_BOOL) : counted(type);
    operand = check_convert(checker, operand, type);
    const Operation *operation = sign == '!' ? &NOT : sign == '~' ? &COMPLEMENT : &NEGATE;
    return sign == '+' ? operand : check_operation(checker, mark, operation, type, &operand, 1);
}

/* Operands of one row give a plain vector or scalar, unless they are alike. */
static Type result_of(Type left, Type right, bool is_truth)
{
    Type type = type_common(left, right);
    bool alike = !is_truth && left.scalar == right.scalar && left.precision == right.precision &&
                 (left.kind == right.kind || (!type_is_single(left) && !type_is_single(right)));
    return type.kind && left.rows == 1 && right.rows == 1 && !alike
               ? type_in_shape(type, type_vector(type.scalar, type.columns))
               : type;
}

/* What both operands become; the error type when the operator does not take them. */
static Type operand_type(const Operator *op, Type left, Type right)
{
    Type type = result_of(left, right, op->class >= ORDER);
    if (!type.kind || ((op->class == BITWISE || op->class == SHIFT) && type.scalar == SCALAR_FLOAT))
        return (Type){0};
    if (op->class == SHIFT && left.precision != PRECISION_LITERAL)
        return counted(type_in_shape(left, type));
    if (op->class == SHIFT)
        return counted(type_with_scalar(type, left.scalar));
    if (op->class == LOGICAL)
        return type_with_scalar(type, SCALAR_BOOL);
    return op->class == EQUALITY ? type : counted(type);
}

Expr *check_binary(Checker *checker, const Token *at, const Operator *op, Expr *left, Expr *right)
{
    const char *mark = op->operation.name;
    if (!left->type.kind || !right->type.kind)
        return expr_failed(checker, at);
    bool is_whole = left->type.kind == TYPE_ARRAY || left->type.kind == TYPE_STRUCT;
    if (op->class == EQUALITY && is_whole && type_same(left->type, right->type))
        return check_operation(checker, at, mark[0] == '=' ? &SAME : &DIFFERENT,
                               type_vector(SCALAR_BOOL, 1), (Expr *[]){left, right}, 2);
    Type type = operand_type(op, left->type, right->type);
    if (!type.kind && mark[0] == '*' && type_is_number(left->type) && type_is_number(right->type))
        return check_error(checker, at, ID_MATRIX_OPERATOR,
                           "'*' cannot join %s and %s; their product is mul(a, b)",
                           one_of(checker, left->type), one_of(checker, right->type));
    if (!type.kind)
        return check_error(checker, at, ID_COMPILE, "'%s' does not apply to %s and %s", mark,
                           one_of(checker, left->type), one_of(checker, right->type));
    Expr *operands[] = {check_convert(checker, left, type), check_convert(checker, right, type)};
    Expr *expr = check_operation(checker, at, &op->operation,
                                 op->class >= ORDER ? type_with_scalar(type, SCALAR_BOOL) : type,
                                 operands, 2);
    if (mark[0] != '%' || expr->kind != EXPR_OPERATION || type.scalar == SCALAR_UINT)
        return expr;
    return check_formula(checker, at, type.scalar == SCALAR_FLOAT ? "fmod" : "remainder", type,
                         (Exprs){operands, 2, 2});
}

Expr *check_select(Checker *checker, const Token *at, Expr *test, Expr *then, Expr *otherwise)
{
    if (exprs_failed((Expr *[]){test, then, otherwise}, 3))
        return expr_failed(checker, at);
    bool whole = type_is_single(test->type);
    Type type = whole ? result_of(then->type, otherwise->type, false)
                      : type_common(then->type, otherwise->type);
    if (!whole)
        type = type_in_shape(type, type_common(type, test->type));
    else if (!type.kind && then->type.kind != TYPE_VOID && type_same(then->type, otherwise->type))
        type = then->type;
    if (!type.kind)
        return check_error(checker, at, ID_COMPILE, "%s cannot choose between %s and %s",
                           one_of(checker, test->type), one_of(checker, then->type),
                           one_of(checker, otherwise->type));
    Type truth = whole ? type_vector(SCALAR_BOOL, 1) : type_with_scalar(type, SCALAR_BOOL);
    Expr *operands[] = {check_convert(checker, test, truth), check_convert(checker, then, type),
                        check_convert(checker, otherwise, type)};
    const Operation *each = type.scalar == SCALAR_FLOAT ? &SELECT_FLOATS : &SELECT_EACH;
    return check_operation(checker, at, whole ? &SELECT_WHOLE : each, type, operands, 3);
}

Expr *check_assign(Checker *checker, const Token *at, const Operator *op, Expr *place, Expr *value)
{
    if (!check_written(checker, at, place))
        return expr_failed(checker, at);
    if (op)
        value = check_binary(checker, at, op,
                             expr_create(checker, EXPR_TARGET, at, place->type, NULL, 0), value);
    Expr *operands[] = {place, check_convert(checker, value, place->type)};
    Expr *expr = expr_create(checker, EXPR_ASSIGN, at, place->type, operands, 2);
    expr->has_effects = true;
    return expr;
}

Expr *check_step(Checker *checker, const Token *mark, Expr *place, bool gives_old)
{
    Type one = {TYPE_SCALAR, SCALAR_INT, 1, 1, .precision = PRECISION_LITERAL};
    Expr *expr = check_assign(checker, mark, operator_binary((Str){mark->text.ptr, 1}), place,
                              expr_number(checker, mark, one, 1));
    expr->gives_old = gives_old;
    return expr;
}

Expr *check_condition(Checker *checker, Expr *test)
{
    if (test->type.kind && !type_is_single(test->type))
        return check_error(checker, test->at, ID_COMPILE, "a condition is one value, not %s%s",
                           one_of(checker, test->type),
                           type_is_number(test->type) ? "; use any() or all()" : "");
    return check_convert(checker, test, type_vector(SCALAR_BOOL, 1));
}

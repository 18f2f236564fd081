"""A griffe extension that shows the clients' methods as their callers see them."""

from typing import Any

import griffe


class CallerSignatures(griffe.Extension):
    def on_function_instance(self, *, func: griffe.Function, **_: Any) -> None:
        """In the source a method returns `Call[T]` or `Pages[T]`. Its caller gets a T, or an iterator of them."""
        if not isinstance(returns := func.returns, griffe.ExprSubscript):
            return
        if str(returns.left) == "Call":
            inner = returns.slice
            if isinstance(inner, griffe.ExprSubscript) and str(inner.left) == "builtins.list":
                inner.left = "list"
            func.returns = inner
        elif str(returns.left) == "Pages":
            returns.left = "Iterator"

    def on_attribute_instance(self, *, attr: griffe.Attribute, **_: Any) -> None:
        """A field's validators and its way of leaving JSON out are of no use to a reader."""
        if isinstance(attr.annotation, griffe.ExprSubscript):
            left, inside = str(attr.annotation.left), attr.annotation.slice
            if left == "Annotated" and isinstance(inside, griffe.ExprTuple):
                attr.annotation = inside.elements[0]
            elif str(inside) == "Session":
                attr.annotation = attr.annotation.left
        if str(attr.value) == "omitted()":
            attr.value = "None"
        elif "(" in str(attr.value) or str(attr.value) == attr.name:
            attr.value = None

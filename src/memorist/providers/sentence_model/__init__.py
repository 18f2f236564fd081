"""Runs a sentence-transformers model from its ONNX file, without PyTorch or a model server."""

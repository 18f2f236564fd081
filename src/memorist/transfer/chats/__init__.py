"""Imports the chat history that ChatGPT and Claude export."""

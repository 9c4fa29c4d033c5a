"""The one answer to "what would be lost?", for the policy and for undo alike. It finds facts and judges nothing.

`zones` says where a path lies, and `copies` which paths are only copies. On those two rest the answers for effects:
`files` for those on paths, `git` for a repository's uncommitted work, and `refs` for its commits and stashes.
"""

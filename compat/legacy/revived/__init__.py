"""The code behind the table's `Revived` names, lost members and stricter rules."""

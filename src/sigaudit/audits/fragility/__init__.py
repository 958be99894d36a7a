"""Would the finding survive a small change? Every variant is rebuilt, from genes alone."""

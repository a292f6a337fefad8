# Reads a feed each hour. The first look is silent; after it only new entries reach the model.
sources:
  releases:
    type: rss
    url: "${FEED_URL:-https://github.com/python/cpython/releases.atom}"
triggers:
  - name: release_watch
    type: heartbeat
    every: 1h
    preFilter: releases
    prompt: Tell me only about releases that fix a security problem.

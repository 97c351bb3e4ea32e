"""The peer: the least that a Streamlit app with a slider and a Plotly chart can do."""

import plotly.graph_objects as go
import streamlit as st

gamma = st.slider("γ", 0.0, 4.0, 0.5, 0.05)
st.plotly_chart(go.Figure(go.Scatter(x=[0, 1], y=[0, gamma])), key="chart")
